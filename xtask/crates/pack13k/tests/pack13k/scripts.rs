//! What becomes of a script: its checks, its spacing and its names.

use crate::harness::{Directory, assert_contains, run_javascript, run_page};
use fastrand::Rng;

/// Packs `script`, and returns what the page prints.
fn run_packed(script: &str, options: &str) -> String {
    let directory = Directory::with_files(&[("s.js", script.as_bytes())]);
    directory.assert_success(&format!("pack --script s.js --limit 99k -o page.html{options}"));
    let page = std::fs::read_to_string(directory.join("page.html")).unwrap();
    run_page("globalThis.document = { write: console.log }", &page)
}

#[track_caller]
fn assert_same_output(script: &str) {
    let expected = run_javascript(&format!("(0, eval)({})", serde_json::json!(script)));
    let actual = run_packed(script, "");
    for (line, (actual, expected)) in actual.lines().zip(expected.lines()).enumerate() {
        assert_eq!(actual, expected, "line {line} of the packed script's output");
    }
    assert_eq!(actual.lines().count(), expected.lines().count(), "the number of lines");
}

#[test]
fn script_that_would_not_run_is_refused_with_file_line_and_cause() {
    const MODULE_HINT: &str = "this is a module, so load it from a page";
    for (script, line, cause) in [
        ("\n<!doctype html><script>f()</script>", 2, "this is HTML"),
        ("<!-- game --><canvas>", 1, "this is HTML"),
        ("f(\n\n}", 3, "Unexpected token"),
        ("\nreturn", 2, "return"),
        ("\nawait f()", 2, MODULE_HINT),
        ("\nawait (f())", 2, MODULE_HINT),
        ("f()\nexport {}", 2, MODULE_HINT),
        ("\nf(import.meta.url)", 2, MODULE_HINT),
        ("import './b.js'", 1, MODULE_HINT),
    ] {
        let directory = Directory::with_files(&[("s.js", script.as_bytes())]);
        let error = directory.assert_failure("pack --script s.js");
        assert_contains(&error, &format!("s.js:{line}:"));
        assert_contains(&error, cause);
    }
}

#[test]
fn locals_are_renamed_unless_verbatim() {
    let function = "function add(left, right) { /* sum */ return left + right }";
    let script = format!("{function}; console.log(String(add))");
    let renamed = run_packed(&script, "");
    assert_eq!(renamed.len(), "function add(a,b){return a+b}\n".len(), "the length of {renamed}");
    assert_eq!(run_packed(&script, " --verbatim").trim(), function, "the verbatim function");
}

#[test]
fn names_that_code_can_see_are_kept() {
    assert_same_output(
        "let global = 1; var other = 2; console.log(Function('return other')());
        (() => {
            class Player {} const create = () => new Player; let late; late = function () {};
            console.log(create().constructor.name, create.name, late.name);
            ((seen, unseen) => (() => console.log((eval)('seen')))())(3, 4);
            ((outer, hidden) => { with ({ hidden: 5, t: 6, e: 7 }) console.log(outer, hidden) })(8, 9);
            (({ first, second = 1 }) => { ({ first } = { first: 2 }); console.log({ first, second }) })({});
            (value => ((copy = value) => { var value = 1; console.log(copy, value) })())(10);
            (function () { var arguments; console.log(arguments.length) })(1, 2);
        })()",
    );
}

#[test]
fn function_that_string_refers_to_keeps_its_name() {
    assert_same_output(
        r"((rate) => {
            function work() { return rate }
            console.log(Function(`const rate = ${rate}; ${work}; return (\nwork())`)())
        })(13)",
    );
}

#[test]
fn spacing_that_matters_is_kept() {
    assert_same_output(
        "#!/usr/bin/env node
        let a = 5, b = 2, é = 1
        const log = console.log
        log(a + +b, a - -b, a++ + b, a-- > b, a / /x/.lastIndex, 1 .toFixed(), 1. in [], /x/ in {})
        log(a < ! --b, a ? .5 : 1, typeof é, `a ${ a /* } */ } ${ `b ${ b }` } // c`, '\\
        ')
        a
        ++b
        class C { x = 1
            static y
            *z() { yield
                a } }
        function f() { return
            1 }
        for (const x
            of [1]) do log(x)
        while (0)
        if (a) log(a, b, f(), [...new C().z()])
        else log(0)",
    );
}

#[test]
fn deep_nesting_does_not_overflow_stack() {
    let script = format!("x={}1{}", "(".repeat(20_000), ")".repeat(20_000));
    Directory::with_files(&[("s.js", script.as_bytes())]).assert_success("pack --script s.js");
}

#[test]
fn strict_script_with_inline_handler_gets_script_element() {
    let script = "'use strict';function start(){}document.write('<p onclick=start()>')";
    assert_eq!(run_packed(script, "").trim(), format!("<script>{script}</script>"), "the markup");
}

/// Returns statements that declare, assign and print variables in every kind of scope.
fn generate_statements(random: &mut Rng, depth: u32) -> String {
    const LEAVES: &str = "var $=#|let $=#|const $=#|$=#|log(()=>$)|log(()=>$)|log(()=>[$,$])|\
        log(()=>({$}))|var {$=#}={}|let [$,$]=[#,#]|class ${}|log(()=>typeof $)";
    const SCOPES: &str = "{@}|(($,$=$)=>{@})(#)|(function $($){@})(#)|function $(){}|{function $(){}}|\
        try{throw #}catch($){@}|for(let $ of[#]){@}|for(var $ in{k:1}){@}|switch($){default:@}|\
        (class ${static{@}})|((...$)=>{'use strict';@})(#)|if(1)function $(){}";
    const DYNAMIC: &str = "log(()=>eval('$'))|eval('var $=#')|with({$:#,t:#}){@}";
    let mut code = String::new();
    for _ in 0..random.u32(1..5) {
        let forms = match random.u32(..40) {
            0 if depth > 0 => DYNAMIC,
            1..18 if depth > 0 => SCOPES,
            _ => LEAVES,
        };
        for character in random.choice(Vec::from_iter(forms.split('|'))).unwrap().chars() {
            match character {
                '$' => code += random.choice(["t", "e", "a", "n", "one", "two", "six"]).unwrap(),
                '#' => code += &random.u32(..100).to_string(),
                '@' => code += &generate_statements(random, depth - 1),
                _ => code.push(character),
            }
        }
        code += ";\n";
    }
    code
}

#[test]
fn random_programs_behave_the_same_when_renamed() {
    let mut random = Rng::with_seed(24);
    let bodies: Vec<_> = (0..600).map(|_| generate_statements(&mut random, 3)).collect();
    let valid_bodies = run_javascript(&format!(
        "const isValid = (body) => {{ try {{ return Function(body) }} catch {{}} }};
        console.log(JSON.stringify({}.filter(isValid)))",
        serde_json::json!(bodies)
    ));
    let valid_bodies: Vec<String> = serde_json::from_str(&valid_bodies).unwrap();
    assert!(valid_bodies.len() > 300, "expected over 300 programs, got {}", valid_bodies.len());
    // A name that one program reserves is reserved in its whole script.
    let (reserving, others): (Vec<_>, Vec<_>) = valid_bodies.iter().partition(|body| {
        body.contains("function ") && body.contains("(){}") || body.contains("catch")
    });
    for bodies in reserving.chunks(40).chain([&others[..]]) {
        let calls: String = bodies.iter().map(|body| format!("log(()=>{{{body}}});")).collect();
        assert_same_output(&format!(
            "t=e=a=n=one=two=six=0;
            log=get=>{{try{{console.log(JSON.stringify(get()))}}catch{{console.log('error')}}}};{calls}"
        ));
    }
}
