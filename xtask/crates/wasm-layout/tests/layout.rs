//! No layout changes what a module computes, and a stored one survives an edit.

use fastrand::Rng;
use pack13k::wasm;
use std::collections::BTreeSet;
use wasm_layout::{Code, Layout};
use xshell::Shell;

const FUNCTION_COUNT: usize = 200;
/// Two parameters and four locals. Local 6 counts loop iterations, and local 7 is a small address.
const LOCAL_COUNT: u8 = 6;

/// Returns a load or a store with its address, among a few that may overlap.
fn generate_access(random: &mut Rng, operation: &str) -> String {
    let width = random.choice(["", "8", "16"]).unwrap();
    let sign = if operation == "load" && !width.is_empty() { "_u" } else { "" };
    let address = random.choice(["i32.const 0", "i32.const 3", "local.get 7"]).unwrap();
    format!("i32.{operation}{width}{sign} offset={} ({address})", random.u8(..6))
}

/// Returns an expression that reads and writes locals and memory, with constants at the limits.
fn generate_expression(random: &mut Rng, depth: u32) -> String {
    const OPERATORS: &str =
        "add sub mul and or xor shl eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u";
    let constant = random.choice([0, 1, 2, 3, 33, -1, -2, i32::MIN, i32::MAX]).unwrap();
    let operator = random.choice(OPERATORS.split(' ').collect::<Vec<_>>()).unwrap();
    let (local, form) = (random.u8(..LOCAL_COUNT), random.u8(..if depth == 0 { 4 } else { 17 }));
    let mut operand = || generate_expression(random, depth - 1);
    match form {
        0 => format!("(i32.const {constant})"),
        1 | 2 => format!("(local.get {local})"),
        3 => format!("({})", generate_access(random, "load")),
        4 | 5 => format!("(local.tee {local} {})", operand()),
        6 => format!("(call $exchange {})", operand()),
        7 | 8 => format!("(select {} {} {})", operand(), operand(), operand()),
        9..=11 => format!("(i32.{operator} {} (i32.const {constant}))", operand()),
        _ => format!("(i32.{operator} {} {})", operand(), operand()),
    }
}

/// Returns statements with every kind of control flow.
fn generate_statements(random: &mut Rng, depth: u32) -> String {
    let generate_statement = |random: &mut Rng| {
        let (local, value) = (random.u8(..LOCAL_COUNT), generate_expression(random, 2));
        let form = random.u8(..if depth == 0 { 1 } else { 10 });
        let mut body = || generate_statements(random, depth - 1);
        match form {
            1 => format!("(if {value} (then {}))", body()),
            2 => format!("(if {value} (then {}) (else {}))", body(), body()),
            3 => format!("(block {} (br_if 0 {value}) {})", body(), body()),
            4 => format!(
                "(block (block (block (br_table 0 1 2 {value})) {} (br 1)) {})",
                body(),
                body()
            ),
            5 => format!(
                "(loop {} (br_if 0 (i32.lt_u (local.tee 6 (i32.add (local.get 6) (i32.const 1))) (i32.const 4))))",
                body()
            ),
            6 => format!("(if (i32.eqz {value}) (then (return (local.get {local}))))"),
            7 => format!(
                "(if (i32.lt_s {value} (local.get {local})) (then {}) (else {}))",
                body(),
                body()
            ),
            _ => match random.u8(..6) {
                0 | 1 => format!("({} {value})", generate_access(random, "store")),
                2 => format!("(call $add {value})"),
                3 => format!("(local.set 7 (i32.and {value} (i32.const 3)))"),
                _ => format!("(local.set {local} {value})"),
            },
        }
    };
    (0..random.u8(1..4)).map(|_| generate_statement(random)).collect()
}

fn generate_module(seeds: impl Iterator<Item = u64>) -> Vec<u8> {
    let mut text = "(module (memory 1) (func $exchange (param i32) (result i32)
        (i32.load (i32.const 4)) (i32.store (i32.const 4) (local.get 0)))
        (func $add (param i32) (i32.store (i32.const 2) (i32.add (i32.load (i32.const 2)) (local.get 0))))"
        .to_owned();
    for (index, seed) in seeds.enumerate() {
        let random = &mut Rng::with_seed(seed);
        let (body, result) = (generate_statements(random, 2), generate_expression(random, 3));
        text += &format!(
            "(func (export \"{index}\") (param i32 i32) (result i32) (local i32 i32 i32 i32 i32 i32) {body} {result})"
        );
    }
    wasm::strip_custom_sections(&wat::parse_str(text + ")").unwrap(), &[]).unwrap()
}

fn parse_code(module: &[u8]) -> Code {
    let bodies = wasm::parse_bodies(module).unwrap();
    let get_name = |index| format!("function{index}");
    let get_source = |offset| get_name(bodies.partition_point(|body| body.range.end <= offset));
    Code::parse(module, get_name, get_source).unwrap()
}

/// Returns one line of results for each export.
fn run_exports(module: &[u8]) -> Vec<String> {
    let script = format!(
        "const compiled = new WebAssembly.Module(new Uint8Array({module:?}));
         const values = [0, 1, 2, 3, 4, -1, -2, 2 ** 31, 2 ** 31 - 1];
         for (const run of Object.values(new WebAssembly.Instance(compiled).exports))
           console.log(values.map(a => values.map(b => run(a, b))).join());"
    );
    let output = Shell::new().unwrap().cmd("node").stdin(script).read().unwrap();
    output.lines().map(String::from).collect()
}

#[test]
fn no_layout_changes_results() {
    let (original, mut random) = (generate_module(0..FUNCTION_COUNT as u64), Rng::with_seed(13));
    let expected = run_exports(&original);
    assert_eq!(expected.len(), FUNCTION_COUNT);

    let code = parse_code(&original);
    let mut arrangement = code.load_layout(&Layout::default()).0;
    let mut modules = BTreeSet::new();
    for round in 0..5 {
        let module = code.arrange(&arrangement).unwrap().bytes;
        for (export, (found, expected)) in run_exports(&module).iter().zip(&expected).enumerate() {
            assert_eq!(found, expected, "export {export} in round {round}");
        }
        assert!(modules.insert(module), "round {round} repeats an earlier module");
        arrangement = code.shuffle(&arrangement, 30 * FUNCTION_COUNT, &mut random);
    }
}

#[test]
fn stored_layout_survives_edit_of_another_function() {
    let code = parse_code(&generate_module(0..20));
    let arrangement = code.load_layout(&Layout::default()).0;
    let arrangement = code.shuffle(&arrangement, 1000, &mut Rng::with_seed(13));
    let (layout, tuned) =
        (code.store_layout(&arrangement), code.arrange(&arrangement).unwrap().bytes);
    let (reloaded, stale_names) = code.load_layout(&layout);
    assert_eq!((code.arrange(&reloaded).unwrap().bytes, stale_names), (tuned.clone(), vec![]));

    let edited = generate_module((0..19).chain([99]));
    let edited_code = parse_code(&edited);
    let (arrangement, stale_names) = edited_code.load_layout(&layout);
    assert_eq!(stale_names, ["function21"]);
    let arranged = edited_code.arrange(&arrangement).unwrap().bytes;
    assert_eq!(run_exports(&arranged), run_exports(&edited));
    let get_bodies = |module: &[u8]| -> BTreeSet<Vec<u8>> {
        let bodies = wasm::parse_bodies(module).unwrap().into_iter();
        bodies.map(|body| module[body.instructions[0].start..body.range.end].into()).collect()
    };
    assert_eq!(get_bodies(&arranged).difference(&get_bodies(&tuned)).count(), 1, "changed bodies");
}
