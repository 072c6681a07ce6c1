use fastrand::Rng;
use serde_json::json;

use super::*;

fn read_as(layout: &Layout, name: &str, content: impl AsRef<[u8]>) -> Result<Value, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    let rows = Rows::read(&path, layout, None).map_err(|error| format!("{error:#}"))?;
    Ok(rows.map(|row| row.unwrap().input).collect())
}

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Value, String> {
    read_as(&Layout::default(), name, content)
}

#[test]
fn a_file_gives_the_same_rows_however_it_was_saved() {
    let expected = json!([{ "id": "007", "sum": "1,50" }, { "id": "8", "sum": "2,00" }]);
    for (name, content) in [
        ("a.csv", "id,sum\n007,\"1,50\"\n8,\"2,00\""),
        ("A.CSV", "\u{feff}id;sum\r\n007;1,50\r\n8;2,00\r\n"),
        ("a.tsv", "id\tsum\r007\t1,50\r8\t2,00\r"),
        ("a.csv", "sep=|\nid|sum\n007|1,50\n8|2,00\n"),
        ("a.csv", "\nid;sum;;\n\n007;1,50;;\n;;;\n8;2,00\n \n"),
        ("a.csv", "Orders\nid;sum\n007;1,50\n8;2,00\n"),
        ("a.csv", "Orders, by id, May\n\nid;sum\n007;1,50\n8;2,00\n"),
        ("a.csv", "Orders;\nMade today;\n;\nid;sum\n007;1,50\n8;2,00\n"),
        ("a.csv", "id, sum\n007, \"1,50\"\n8 , \"2,00\" \n"),
        ("a.jsonl", "\u{feff}{\"id\":\"007\",\"sum\":\"1,50\"}\r\n\r\n{\"id\":\"8\",\"sum\":\"2,00\"}"),
        ("a.json", "\u{feff}[\r\n{\"id\":\"007\",\"sum\":\"1,50\"},\r\n{\"id\":\"8\",\"sum\":\"2,00\"}]\r\n"),
    ] {
        assert_eq!(read(name, content), Ok(expected.clone()), "{content:?}");
    }
    assert_eq!(read("a.csv", "note\nx\na;b\ny\n"), Ok(json!([{ "note": "x" }, { "note": "a;b" }, { "note": "y" }])));
    assert_eq!(read("a.csv", "Orders, May\n\na,b,c\n1,2,3"), Ok(json!([{ "a": "1", "b": "2", "c": "3" }])));
}

#[test]
fn a_bad_or_ambiguous_file_is_refused_with_its_line() {
    for (name, content, expected) in [
        ("a.csv", &b"a,b\r\n\r\n1,2\r\n3\r\n"[..], "line 4: it has 1 of the 2 cells"),
        ("a.csv", b"name,sum\nAnn,1,50\nBob,2,50\n", "line 2: cell 3 has no name"),
        ("a.csv", b"a,b\n1,\"x\n2,y\n", "line 2: a quote is never closed"),
        ("a.csv", b"a,b\n1,\"x\n2,\"y\n", "line 2: text follows a closing quote"),
        ("a.csv", b"a,b,a\n1,2,3\n", "line 1: two columns are named \"a\""),
        ("a.csv", b"a,b\n1,2\na,b\n3,4\n", "line 3: it repeats the header"),
        ("a.csv", b"a,b;c\n1,2;3\n", "line 1: either ',' or ';'"),
        ("a.csv", b"1,Ann\n2,Bob\n", "line 1 may or may not name the columns"),
        ("a.csv", b"name\nSmith, Ann\nJones, Bob\n", "line 2 may or may not"),
        ("a.csv", b"Orders\n\nname\nAnn\n", "line 1 may or may not"),
        ("a.csv", b"Orders, May\n\nid,name\n1,Ann\n", "line 1 may or may not"),
        ("a.csv", b"a,b\n1,M\xfcller\n", "line 2: it is not UTF-8"),
        ("a.csv", b"\xff\xfea\0,\0b\0", "not UTF-8"),
        ("a.csv", b"Links\nurl\nhttp://a\nhttp://b\n", "line 1 may or may not"),
        ("a.csv", b"name,iban,sum\nAnn,X,1\nTotal,,1\n", "line 3 looks like a total"),
        ("a.csv", b"name,sum\n,EUR\nAnn,1\n", "line 2 looks like the columns' units"),
        ("a.csv", b"a,b\n", "has no rows"),
        ("a.jsonl", b"{}\n\n{\"a\":}\n", "line 3, column 6"),
        ("a.jsonl", b"{\"a\":1,\"a\":2}", "the key \"a\" comes twice"),
        ("a.jsonl", b"{\"id\":9007199254740993}", "too large to stay exact"),
        ("a.jsonl", b"[{},{}]", "name it .json"),
        ("a.json", b"[{},\n{}\n", "line 3"),
        ("a.json", b"[{}]\n[{}]", "line 2"),
        ("a.json", b"{\"rows\":[]}", "must be an array"),
        ("a.xlsx", b"PK", "must end in .csv"),
    ] {
        let error = read(name, content).unwrap_err();
        assert!(error.contains(expected), "{error}\nshould say: {expected}");
    }
    assert!(read("a.jsonl", "1".repeat(2 * MAX_ROW_BYTES)).unwrap_err().contains("over the limit"));
    assert!(read("a.json", "[".repeat(100_000)).unwrap_err().contains("recursion limit"));
}

#[test]
fn flags_settle_what_is_in_doubt() {
    let layout = Layout { separator: Some(b';'), header_line: 2.try_into().ok() };
    assert_eq!(
        read_as(&layout, "a.csv", "\"Odd\" title\na,b;2025\n1,2;3\n"),
        Ok(json!([{ "a,b": "1,2", "2025": "3" }]))
    );
}

fn text(rng: &mut Rng, length: usize) -> String {
    (0..rng.usize(..length)).filter_map(|_| rng.choice(['a', 'é', '1', ' ', ',', ';', '\t', '"', '\n'])).collect()
}

#[test]
fn any_cells_survive_being_written_as_csv() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let (separator, end) = (rng.choice([",", ";", "\t"]).unwrap(), rng.choice(["\n", "\r\n", "\r"]).unwrap());
        let rows: Vec<_> =
            (0..rng.usize(1..6)).map(|id| [id.to_string(), text(&mut rng, 8), text(&mut rng, 8)]).collect();
        let quoted = |cell: &String| format!("\"{}\"", cell.replace('"', "\"\""));
        let lines = rows.iter().map(|row| row.each_ref().map(quoted).join(separator));
        let content = [["id", "a", "b"].join(separator)].into_iter().chain(lines).collect::<Vec<_>>().join("\n");
        let expected = rows.iter().map(|[id, a, b]| json!({ "id": id, "a": a, "b": b })).collect();
        assert_eq!(read("a.csv", content.replace('\n', end)), Ok(expected), "{content:?}");
    }
}

#[test]
fn any_text_gives_rows_or_an_error_that_says_where() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..1000 {
        if let Err(error) = read("a.csv", text(&mut rng, 30)) {
            assert!(error.contains("line ") || error.contains("no rows"), "{error}");
        }
    }
}
