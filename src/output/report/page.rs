//! The frame of a report, and its tables.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// A whole document. `p.verdict` is styled as the headline result and `p.note` as small print.
pub fn page(title: &str, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                h1 { (title) }
                (body)
                footer { "Ballpit " (env!("CARGO_PKG_VERSION")) }
            }
        }
    }
}

/// A table whose first column names the row and whose others hold figures.
pub fn table(head: &[&str], rows: &[Vec<String>]) -> Markup {
    html! {
        div.scroll {
            table {
                thead { tr { @for title in head { th { (title) } } } }
                tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
            }
        }
    }
}

/// Names and their values.
pub fn facts(facts: &[(&str, String)]) -> Markup {
    html! { dl { @for (name, value) in facts { dt { (name) } dd { (value) } } } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let text = "<script>&";
        let body = html! {
            (table(&[text], &[vec![text.into()]]))
            (facts(&[(text, text.into())]))
        };
        let page = page(text, body).0;
        assert!(!page.contains("<script"));
        assert_eq!(page.matches("&lt;script&gt;&amp;").count(), 6);
    }
}
