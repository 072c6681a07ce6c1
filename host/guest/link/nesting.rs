//! Bounds how deeply a source nests before oxc sees it, since oxc recurses with no limit of its own.
//!
//! Depth is overestimated from tokens alone: each token deepens its expression, until a separator
//! shows that the expression is over. Only a parser can tell a regular expression from a division,
//! so that is guessed, and a [`Skeleton`] lets the parser check the guesses safely.
//!
//! Nesting also costs time: oxc reads what may be parameters or type arguments as those first, and
//! then again as an expression. So the number of readings is estimated and bounded too.

const MAX_DEPTH: usize = 10_000;
/// A bracket costs the parser about ten times the stack that another token does.
const BRACKET_DEPTH: usize = 10;
/// How often the parser may read each token on average, beyond an allowance for small files.
const MAX_MEAN_READINGS: usize = 16;
const FREE_READINGS: usize = 1_000_000;

/// Words whose statement holds another statement, across commas.
const CONTROL: &[&[u8]] = &[b"if", b"for", b"while", b"with", b"do"];
/// Words that an operand follows.
const OPERATORS: &[&[u8]] = &[
    b"as",
    b"await",
    b"case",
    b"default",
    b"delete",
    b"do",
    b"else",
    b"extends",
    b"in",
    b"instanceof",
    b"keyof",
    b"new",
    b"of",
    b"return",
    b"satisfies",
    b"throw",
    b"typeof",
    b"void",
    b"yield",
];
/// Words that start a statement when they follow an operand, with or without a semicolon.
const STARTERS: &[&[u8]] = &[b"await", b"class", b"const", b"export", b"function", b"import", b"let", b"var"];

/// A source with the insides of its comments and literals blanked, so that they can hide no nesting.
pub struct Skeleton {
    pub text: String,
    /// The offsets of what was taken for regular expressions.
    pub regexes: Vec<usize>,
    /// Whether any slash had to be guessed at.
    pub guessed: bool,
}

/// The inside of one pair of brackets.
#[derive(Default)]
struct Level {
    opener: Opener,
    /// The depth at which it was opened.
    base: usize,
    /// Depth that lasts until the statement ends.
    statement: usize,
    /// Depth that lasts until the expression ends.
    expression: usize,
    /// The tallest closed bracket in the expression, which later operators push further down.
    inner: usize,
    /// The depth of the last statement, which `else` and `while` go on with.
    previous: usize,
    height: usize,
    /// How many `<` have no `>` yet.
    angles: usize,
    /// How many more times than once the parser may read its tokens.
    rereadings: usize,
}

#[derive(Default, PartialEq)]
enum Opener {
    #[default]
    Plain,
    Condition,
    /// A parenthesis that may start an arrow function.
    Parameters,
    Template,
}

struct Scanner<'a> {
    source: &'a [u8],
    is_typescript: bool,
    at: usize,
    blanked: Vec<u8>,
    outer: Vec<Level>,
    level: Level,
}

/// Why a source must not be parsed, and at which offset.
pub enum Refusal {
    TooDeep(usize),
    /// `<!--` and `-->` open comments in some kinds of file only, so what follows them cannot be judged.
    HtmlComment(usize),
}

/// Scans `source`.
pub fn scan(source: &str, is_typescript: bool) -> Result<Skeleton, Refusal> {
    let bytes = source.as_bytes();
    let mut scanner = Scanner {
        source: bytes,
        is_typescript,
        at: 0,
        blanked: bytes.to_vec(),
        outer: vec![],
        level: Level::default(),
    };
    let (mut regexes, mut guessed) = (Vec::new(), false);
    let (mut last, mut before_last): (&[u8], &[u8]) = (b"", b"");
    let mut after_operand = false;
    let mut readings_left = FREE_READINGS;
    while let Some(&byte) = bytes.get(scanner.at) {
        let start = scanner.at;
        if scanner.skip_trivia(source) {
            continue;
        }
        if scanner.at_html_comment(last) {
            return Err(Refusal::HtmlComment(start));
        }
        scanner.at += 1;
        after_operand = match byte {
            b'"' | b'\'' => scanner.literal(byte),
            b'`' => scanner.template(),
            b'/' if !after_operand || last == b"}" => {
                guessed = true;
                regexes.push(start);
                scanner.literal(b'/')
            }
            b'(' if CONTROL.contains(&last) && before_last != b"." => scanner.open(Opener::Condition),
            b'(' if !after_operand || last == b"async" => scanner.open(Opener::Parameters),
            b'(' | b'[' | b'{' => scanner.open(Opener::Plain),
            b')' | b']' | b'}' => match scanner.close() {
                Opener::Template => scanner.template(),
                opener => opener != Opener::Condition,
            },
            _ if is_word(byte) => {
                scanner.at += source[start..].find(|next| !is_word_char(next)).unwrap_or(source.len() - start) - 1;
                let word = &bytes[start..scanner.at];
                last == b"." || scanner.level.word(word, after_operand)
            }
            _ => {
                guessed |= byte == b'/';
                scanner.level.punctuation(byte, last, before_last);
                after_operand && (byte == b'!' || (matches!(byte, b'+' | b'-') && scanner.is_doubled(start)))
            }
        };
        (before_last, last) = (last, &bytes[start..scanner.at]);
        let level = &mut scanner.level;
        level.expression += 1;
        level.height = level.height.max(level.statement + level.expression + level.inner);
        readings_left = (readings_left + MAX_MEAN_READINGS).saturating_sub(level.rereadings);
        if level.base + level.height > MAX_DEPTH || readings_left == 0 {
            return Err(Refusal::TooDeep(start));
        }
    }
    Ok(Skeleton { text: String::from_utf8_lossy(&scanner.blanked).into_owned(), regexes, guessed })
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn is_word_char(next: char) -> bool {
    u8::try_from(next).map_or(true, is_word) && !is_space(next)
}

fn is_space(next: char) -> bool {
    next.is_whitespace() || matches!(next, '\u{feff}' | '\u{200b}')
}

impl Level {
    /// Counts a word, and says whether it ends an operand.
    fn word(&mut self, word: &[u8], after_operand: bool) -> bool {
        if matches!(word, b"else" | b"while") {
            self.statement += std::mem::take(&mut self.previous);
        }
        if CONTROL.contains(&word) {
            self.statement += 2;
        } else if after_operand && STARTERS.contains(&word) {
            self.end_expression();
        }
        !OPERATORS.contains(&word)
    }

    fn punctuation(&mut self, byte: u8, last: &[u8], before_last: &[u8]) {
        match byte {
            b',' => self.end_expression(),
            b';' => {
                self.previous = std::mem::take(&mut self.statement);
                self.angles = 0;
                self.end_expression();
            }
            // Type arguments and labels nest across commas.
            b'<' => (self.statement, self.angles) = (self.statement + 2, self.angles + 1),
            b':' if before_last == b":" => self.statement += 1,
            b'>' if last != b"=" => self.angles = self.angles.saturating_sub(1),
            _ => {}
        }
    }

    fn end_expression(&mut self) {
        (self.expression, self.inner) = (0, 0);
    }
}

impl Scanner<'_> {
    /// Skips one space or comment, and says whether there was one.
    fn skip_trivia(&mut self, source: &str) -> bool {
        let rest = &source[self.at..];
        let length = if rest.starts_with("//") || (self.at == 0 && rest.starts_with("#!")) {
            rest.find(['\n', '\r', '\u{2028}', '\u{2029}']).unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else {
            rest.chars().next().filter(|&next| is_space(next)).map_or(0, char::len_utf8)
        };
        self.blank(self.at + length, b' ');
        length > 0
    }

    fn at_html_comment(&self, last_token: &[u8]) -> bool {
        let (before, rest) = self.source.split_at(self.at);
        let same_line = || !last_token.is_empty() && before.strip_suffix(b" ").unwrap_or(before).ends_with(last_token);
        rest.starts_with(b"<!--") || (rest.starts_with(b"-->") && !same_line())
    }

    /// Moves on to `end`, and blanks all but the line breaks on the way.
    fn blank(&mut self, end: usize, filler: u8) {
        let end = end.min(self.source.len());
        let passed = self.blanked[self.at..end].iter_mut();
        passed.filter(|byte| filler != b' ' || !matches!(byte, b'\n' | b'\r')).for_each(|byte| *byte = filler);
        self.at = end;
    }

    /// Skips the rest of a string or regular expression, which is an operand.
    fn literal(&mut self, quote: u8) -> bool {
        let mut in_class = false;
        while let Some(&byte) = self.source.get(self.at) {
            if matches!(byte, b'\n' | b'\r') || (byte == quote && !in_class) {
                self.at += 1;
                break;
            }
            in_class = quote == b'/' && byte != b']' && (in_class || byte == b'[');
            self.blank_character();
        }
        true
    }

    /// Skips template text, and says whether that ended the template.
    fn template(&mut self) -> bool {
        while let Some(&byte) = self.source.get(self.at) {
            if byte == b'`' {
                self.at += 1;
                break;
            }
            if self.source[self.at..].starts_with(b"${") {
                self.at += 2;
                return self.open(Opener::Template);
            }
            self.blank_character();
        }
        true
    }

    fn blank_character(&mut self) {
        let length = match self.source[self.at..] {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
        self.blank(self.at + length, b'_');
    }

    /// Whether the byte at `offset` is half of `++` or `--`.
    fn is_doubled(&self, offset: usize) -> bool {
        let byte = self.source.get(offset);
        self.source.get(offset + 1) == byte || self.source[..offset].last() == byte
    }

    /// Enters a bracket, which ends no operand.
    fn open(&mut self, opener: Opener) -> bool {
        let base = self.level.base + self.level.statement + self.level.expression + BRACKET_DEPTH;
        let mut rereadings = self.level.rereadings + usize::from(opener == Opener::Parameters);
        if self.is_typescript && self.level.angles > 0 {
            rereadings = 2 * rereadings + 1;
        }
        self.outer.push(std::mem::replace(&mut self.level, Level { opener, base, rereadings, ..Level::default() }));
        false
    }

    fn close(&mut self) -> Opener {
        let Some(outer) = self.outer.pop() else { return Opener::Plain };
        let closed = std::mem::replace(&mut self.level, outer);
        self.level.inner = self.level.inner.max(closed.height + 1);
        closed.opener
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skeleton_keeps_the_offsets_of_any_source() {
        let parts = [
            "(", ")", "{", "}", "[", "]", "'", "\"", "`", "${", "\\", "/", "//", "/*", "*/", "\n", "\r\n", "\u{2028}",
            " ", "é", "😀", "\u{a0}", "a", "if", "else", "+", "-", "<", ">", "!", ",", ";", ":", ".", "#!",
        ];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5000 {
            let source: String = (0..random.usize(..24)).map(|_| parts[random.usize(..parts.len())]).collect();
            let Ok(skeleton) = scan(&source, true) else { continue };
            assert_eq!(skeleton.text.len(), source.len(), "{source:?}");
            let mut pairs = skeleton.text.bytes().zip(source.bytes());
            assert!(pairs.all(|(kept, byte)| kept == byte || b" _".contains(&kept)), "{source:?}");
            assert!(skeleton.regexes.iter().all(|&at| source[at..].starts_with('/')), "{source:?}");
        }
    }
}
