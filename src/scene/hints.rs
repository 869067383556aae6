//! Hints at what was meant, for messages about a mistake.

/// "did you mean `a` or `b`?", if some of `names` are close to `word`.
pub fn suggestion<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const CLOSE: f64 = 0.78;
    /// Names this much worse than the best one would only distract.
    const SPREAD: f64 = 0.05;
    let word = excerpt(word).to_lowercase();
    let likeness = |name| {
        // One slip in a short word scores badly as a ratio, but is the likeliest mistake of all.
        let one_slip = strsim::damerau_levenshtein(&word, name) <= 1;
        strsim::jaro_winkler(&word, name).max(if one_slip { 0.95 } else { 0.0 })
    };
    let mut ranked: Vec<_> = names.into_iter().map(|n| (likeness(n), n)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = CLOSE.max(ranked.first()?.0 - SPREAD);
    let close = ranked.iter().take(3).filter(|(score, _)| *score >= least);
    let close: Vec<_> = close.map(|(_, name)| format!("`{name}`")).collect();
    (!close.is_empty()).then(|| format!("did you mean {}?", close.join(" or ")))
}

/// A suggestion if there is one, or else all the `names` that would do.
pub fn hint(word: &str, names: &[&str]) -> String {
    suggestion(word, names.iter().copied())
        .unwrap_or_else(|| format!("expected one of {}", names.join(", ")))
}

/// The start of `text`, short and plain enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    // What is wrong may well be a character that cannot be seen, such as a no-break space.
    let plain = |c: char| match c {
        ' ' | '\t' | '\n' => " ".to_owned(),
        _ if c.is_control() || c.is_whitespace() => c.escape_default().to_string(),
        _ => c.to_string(),
    };
    let mut chars = text.trim().chars();
    let mut start: String = chars.by_ref().take(LONGEST).map(plain).collect();
    start.extend(chars.next().map(|_| '…'));
    start
}
