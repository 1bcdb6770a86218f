//! `pack13k size` on JavaScript.

use crate::harness::{Directory, assert_contains};
use serde_json::{Value, json};
use std::fs;

const SCRIPT: &str = "class Player { update() { return Math.hypot(this.x, this.y) } }
const song = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9];
function draw() { const plot = () => 'é'; [1].map(() => plot()) }
addEventListener('keydown', () => draw('<img src=x onerror=alert(1)></pre>'))";

fn create_game(script: &str) -> Directory {
    Directory::with_files(&[
        ("dist/index.html", b"<canvas></canvas><script src=a.js></script>"),
        ("dist/a.js", script.as_bytes()),
        ("dist/level", b"level"),
    ])
}

fn get_names<'a>(report: &'a Value, key: &str) -> Vec<&'a str> {
    let rows = report[key].as_array().unwrap().iter();
    let mut names: Vec<_> = rows.map(|row| row["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

#[test]
fn functions_and_files_add_up_to_zip() {
    let directory = create_game(SCRIPT);
    let report: Value = directory.assert_success("size dist --json").parse().unwrap();
    let expected = [
        "a.js: (addEventListener callback)",
        "a.js: (top level)",
        "a.js: Player",
        "a.js: Player.update",
        "a.js: draw",
        "a.js: draw.plot",
        "a.js: song",
        "index.html",
        "level",
    ];
    assert_eq!(get_names(&report, "items"), expected, "the items");
    directory.assert_success("pack dist");
    let parts = report["parts"].as_array().unwrap().iter();
    let sum: u64 = parts.map(|part| part["packed"].as_u64().unwrap()).sum();
    assert_eq!(sum, directory.join("game.zip").metadata().unwrap().len(), "the sum of the parts");
    let top = directory.assert_success("size dist --top 1");
    assert_eq!(top.matches("a.js: ").count(), 2, "expected a function and a table in:\n{top}");
}

#[test]
fn baseline_shows_only_edited_function() {
    let directory = create_game(SCRIPT);
    fs::write(directory.join("before.json"), directory.assert_success("size dist --json")).unwrap();
    fs::write(directory.join("dist/a.js"), SCRIPT.replace("this.y", "this.y * 2.71828")).unwrap();
    let report = directory.assert_success("size dist --baseline before.json");
    let edited = report.split("edited function\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let is_expected = edited.contains('+') && edited.ends_with("a.js: Player.update");
    assert!(is_expected && edited.lines().count() == 1, "expected one grown row in:\n{report}");
}

#[test]
fn source_map_gives_original_files_and_names() {
    // The emoji is two columns of UTF-16. Segments start at columns 0, 7, 16 and 30.
    let script = "x='😀';function f(){return 1}g=2";
    let map = json!({
        "version": 3,
        "sources": ["../src/main.ts", "../src/<b>.ts"],
        "sourcesContent": ["const face = '😀'", "function jump() { return 1 }"],
        "names": ["jump"],
        "mappings": "AAAA,OCAA,SAASA,aDAT",
    });
    let digits = base64_simd::STANDARD.encode_to_string(map.to_string());
    for (url, map_name) in [
        ("maps/b.js.map".into(), "dist/maps/b.js.map"),
        ("absent.js.map.gz:".into(), "dist/a.js.map"),
        (format!("data:application/json;base64,{digits}"), "unused"),
    ] {
        let script = format!("{script}\n//# sourceMappingURL={url}\n");
        let directory = create_game(&script);
        directory.write_file(map_name, map.to_string().as_bytes());
        let report = directory.assert_success("size dist --json --html map.html");
        let report: Value = report.parse().unwrap();
        assert_eq!(get_names(&report, "modules"), ["src/<b>.ts", "src/main.ts"], "for {url}");
        assert_contains(&get_names(&report, "items").join("\n"), "src/<b>.ts: jump");
        let page = fs::read_to_string(directory.join("map.html")).unwrap();
        assert_contains(&page, "<h2>src/&lt;b&gt;.ts: ");
        assert_contains(&page, "jump() { return 1 }</mark>");
    }
    let directory = create_game(script);
    directory.write_file("dist/a.js.map", b"{");
    assert_contains(&directory.assert_failure("size dist"), "a.js.map: the source map is invalid");
}

#[test]
fn heat_map_holds_whole_source_as_text() {
    let script = format!("{SCRIPT} // free");
    let directory = create_game(&script);
    directory.assert_success("size dist --html map.html");
    let page = fs::read_to_string(directory.join("map.html")).unwrap();
    let markup = page.split("<pre>\n").nth(1).unwrap().split("</pre>").next().unwrap();
    let text = regex::Regex::new("</?mark[^>]*>").unwrap().replace_all(markup, "");
    assert_eq!(text, html_escape::encode_text(&script), "the text of the heat map");
    assert_contains(markup, "--bits:8");
    assert!(markup.ends_with("</mark> // free"), "expected an uncoloured comment in:\n{markup}");
}
