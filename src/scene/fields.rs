//! Typed, range-checked values out of TOML, with errors that name the file, the line and the key.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::hints::{excerpt, hint, suggestion};
use crate::ball::Color;
use crate::error::InputError;

pub type Result<T> = std::result::Result<T, InputError>;
pub type Keys = &'static [&'static str];

/// A file, or a part of one.
pub struct Source<'a> {
    name: &'a str,
    text: &'a str,
    first_line: usize,
    /// The offset of each line feed.
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self {
            name,
            text,
            first_line: 1,
            line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect(),
        }
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        Self {
            first_line: self.line(range.start),
            ..Self::new(self.name, &self.text[range])
        }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// `text` is the source's own, or that with some of it blanked.
    pub fn parse<'text>(&self, text: &'text str) -> Result<Spanned<DeTable<'text>>> {
        DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = self.text.lines().nth(self.line(offset) - self.first_line);
            let problem = format!("in `{}`: {}", excerpt(line.unwrap_or("")), error.message());
            self.error(offset, problem)
        })
    }

    fn line(&self, offset: usize) -> usize {
        self.first_line + self.line_ends.partition_point(|&end| end < offset)
    }

    fn place(&self, offset: usize) -> String {
        format!("{}, line {}", self.name, self.line(offset))
    }

    fn error(&self, offset: usize, problem: impl Display) -> InputError {
        InputError::new(format!("{}: {problem}", self.place(offset)))
    }
}

/// A table whose keys may be spelt in any letter case, and with `colour`, `centre` and `meter`.
pub struct Table<'a> {
    source: &'a Source<'a>,
    /// As a message calls it.
    title: &'static str,
    start: usize,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    key: String,
    written: &'a str,
    start: usize,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Table<'a> {
    pub fn new(
        source: &'a Source<'a>,
        title: &'static str,
        start: usize,
        table: &'a DeTable,
    ) -> Self {
        let entries = table.iter().map(|(key, value)| Entry {
            key: canonical(key.get_ref()),
            written: key.get_ref(),
            start: key.span().start,
            value,
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|entry| entry.start);
        Self {
            source,
            title,
            start,
            entries,
        }
    }

    /// Refuses keys that are not in `keys`, or are there twice. `top` are the scene's own keys,
    /// which TOML gives to the last table when they are written below one.
    pub fn check_keys(&self, keys: &[&str], top: Keys) -> Result<()> {
        for (index, entry) in self.entries.iter().enumerate() {
            let (key, written) = (entry.key.as_str(), excerpt(entry.written));
            let problem = if self.entries[..index].iter().any(|other| other.key == key) {
                format!("`{written}` repeats `{key}`")
            } else if keys.contains(&key) {
                continue;
            } else if top.contains(&key) {
                format!("`{written}` belongs at the top of the file, above every [table]")
            } else {
                format!("unknown key `{written}`; {}", hint(key, keys))
            };
            return Err(self.source.error(entry.start, problem));
        }
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        let entry = self.entries.iter().find(|entry| entry.key == key)?;
        Some(Value {
            source: self.source,
            key: entry.written,
            value: entry.value,
        })
    }

    /// The value of the first of `keys` that the table has.
    pub fn first_of(&self, keys: Keys) -> Option<Value<'a>> {
        keys.iter().find_map(|key| self.get(key))
    }

    pub fn require(&self, key: &str) -> Result<Value<'a>> {
        let missing = || format!("{} needs `{key}`", self.title);
        (self.get(key)).ok_or_else(|| self.source.error(self.start, missing()))
    }

    /// What `read` makes of the key, if the table has it.
    pub fn read<T>(&self, key: &str, read: impl Fn(Value<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn number(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        self.read(key, |value| value.number(range.clone()))
    }

    pub fn integer(&self, key: &str, range: RangeInclusive<u64>) -> Result<Option<u64>> {
        self.read(key, |value| value.integer(range.clone()))
    }

    /// False if the table lacks it.
    pub fn flag(&self, key: &str) -> Result<bool> {
        Ok(self.read(key, Value::boolean)?.unwrap_or(false))
    }
}

fn canonical(key: &str) -> String {
    match key.to_lowercase() {
        key if key == "centre" => "center".to_owned(),
        key => key.replace("colour", "color").replace("meter", "metre"),
    }
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    source: &'a Source<'a>,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    /// The file, the line and the key.
    pub fn origin(self) -> String {
        format!("{}: `{}`", self.source.place(self.span().start), self.key)
    }

    /// `problem` goes on from the key: "must be…".
    pub fn error(self, problem: impl Display) -> InputError {
        InputError::new(format!("{} {problem}", self.origin()))
    }

    pub fn expected(self, what: impl Display) -> InputError {
        let written = excerpt(self.source.text.get(self.span()).unwrap_or_default());
        self.error(format_args!("must be {what}, not {written}"))
    }

    fn span(self) -> Range<usize> {
        self.value.span()
    }

    fn as_number(self) -> Option<f64> {
        match self.value.get_ref() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => self.as_integer().map(|integer| integer as f64),
        }
    }

    fn as_integer(self) -> Option<i128> {
        let integer = self.value.get_ref().as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    pub fn is_array(self) -> bool {
        self.value.get_ref().is_array()
    }

    pub fn as_text(self) -> Option<&'a str> {
        self.value.get_ref().as_str()
    }

    pub fn number(self, range: RangeInclusive<f64>) -> Result<f64> {
        let (least, most) = (range.start(), range.end());
        (self.as_number().filter(|number| range.contains(number)))
            .ok_or_else(|| self.expected(format_args!("a number from {least} to {most}")))
    }

    /// Takes `1e6` and `500.0` too.
    pub fn integer(self, range: RangeInclusive<u64>) -> Result<u64> {
        let whole = || self.as_number().filter(|number| number.fract() == 0.0);
        let (least, most) = (range.start(), range.end());
        (self.as_integer().or_else(|| Some(whole()? as i128)))
            .and_then(|integer| u64::try_from(integer).ok())
            .filter(|integer| range.contains(integer))
            .ok_or_else(|| self.expected(format_args!("a whole number from {least} to {most}")))
    }

    /// `shape` shows the user what goes where: `[x, y]`.
    pub fn numbers<const N: usize>(
        self,
        shape: &str,
        range: RangeInclusive<f64>,
    ) -> Result<[f64; N]> {
        if self.items().len() != N {
            return Err(self.expected(shape));
        }
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(self.items()) {
            *number = item.number(range.clone())?;
        }
        Ok(numbers)
    }

    pub fn boolean(self) -> Result<bool> {
        (self.value.get_ref().as_bool()).ok_or_else(|| self.expected("true or false"))
    }

    pub fn text(self) -> Result<&'a str> {
        (self.as_text()).ok_or_else(|| self.expected("text in quotes"))
    }

    /// One of `options` by name, in any letter case.
    pub fn choice<T: Copy>(self, options: &[T], name: fn(T) -> &'static str) -> Result<T> {
        let text = self.text()?.trim();
        let mut options = options.iter().copied();
        let names: Vec<_> = options.clone().map(name).collect();
        let problem = || format!("cannot be \"{}\"; {}", excerpt(text), hint(text, &names));
        (options.find(|&option| name(option).eq_ignore_ascii_case(text)))
            .ok_or_else(|| self.error(problem()))
    }

    pub fn color(self) -> Result<Color> {
        const EXPECTED: &str = "a CSS colour such as \"red\" or \"#5ab0f2\"";
        let text = self.as_text().ok_or_else(|| self.expected(EXPECTED))?;
        let color = csscolorparser::parse(text).map_err(|_| {
            let names = csscolorparser::NAMED_COLORS
                .keys()
                .map(|name| name.as_str());
            match suggestion(text, names) {
                Some(hint) => InputError::new(format!("{}; {hint}", self.expected(EXPECTED))),
                None => self.expected(EXPECTED),
            }
        })?;
        Ok(Color(color.to_rgba8()))
    }

    /// One colour, or a list of at least one.
    pub fn colors(self) -> Result<Vec<Color>> {
        match self.items().len() {
            0 => Err(self.expected("a colour or a list of colours")),
            _ => self.items().map(Self::color).collect(),
        }
    }

    /// The items of an array. Anything else counts as an array of one.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> {
        let items = match self.value.get_ref() {
            DeValue::Array(array) => &array[..],
            _ => std::slice::from_ref(self.value),
        };
        items.iter().map(move |value| Self { value, ..self })
    }

    /// See [`Table::check_keys`].
    pub fn table(self, title: &'static str, keys: Keys, top: Keys) -> Result<Table<'a>> {
        let Some(table) = self.value.get_ref().as_table() else {
            return Err(self.expected(format_args!("a table of {}", keys.join(", "))));
        };
        let table = Table::new(self.source, title, self.span().start, table);
        table.check_keys(keys, top)?;
        Ok(table)
    }
}
