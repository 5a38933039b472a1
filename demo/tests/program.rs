//! Runs the built program, from a folder with none of its files in it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use jostle_demo::catalog::ENTRIES;

const DEMO: &str = env!("CARGO_BIN_EXE_jostle-demo");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

fn demo(arguments: &str) -> Command {
    let mut command = Command::new(DEMO);
    command.current_dir(SCRATCH).args(arguments.split(' '));
    command
}

fn with_script(name: &str, script: &str, steps: u32) -> Command {
    std::fs::write(Path::new(SCRATCH).join(name), script).unwrap();
    demo(&format!("--headless --steps {steps} --script {name}"))
}

/// All that it printed.
#[track_caller]
fn run(command: &mut Command, should_succeed: bool) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = command
        .output()
        .expect("cannot start; tests/run installs what is needed");
    let text = String::from_utf8([stdout, stderr].concat()).unwrap();
    assert_eq!(status.success(), should_succeed, "{text}");
    text
}

#[track_caller]
fn expect(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// How many pixels of the stage are brighter than the walls.
fn bright_pixels(file: &str) -> usize {
    let file = std::fs::File::open(Path::new(SCRATCH).join(file)).unwrap();
    let mut reader = png::Decoder::new(std::io::BufReader::new(file))
        .read_info()
        .unwrap();
    assert_eq!(reader.info().size(), (1280, 720));
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let stage = pixels
        .chunks(1280 * 3)
        .flat_map(|row| row[..1024 * 3].chunks(3));
    stage
        .filter(|pixel| pixel.iter().any(|&level| level > 150))
        .count()
}

#[test]
fn every_scene_is_in_the_help_and_draws_headless() {
    let help = run(&mut demo("--help"), true);
    for entry in ENTRIES {
        expect(&help, entry.about);
        let name = entry.name;
        let arguments = format!("--headless --steps 5 --scene {name} --screenshot {name}.png");
        expect(
            &run(&mut demo(&arguments), true),
            &format!("scene: {name}\n"),
        );
        assert!(bright_pixels(&format!("{name}.png")) > 2_000, "{name}");
    }
}

#[test]
fn a_scripted_click_spawns_a_body_whose_events_are_logged() {
    let script = "0 mouse 250 660\n0 tap MouseLeft\n1 tap O # outlines";
    let text = run(
        with_script("click.txt", script, 30).env("RUST_LOG", "debug"),
        true,
    );
    expect(&text, "bodies: 1\n");
    expect(&text, "Enter");
}

#[test]
fn the_menu_takes_keys_and_clicks() {
    let keys = "0 tap Tab\n1 tap Up\n2 tap Return";
    let last = ENTRIES.last().unwrap().name;
    expect(
        &run(&mut with_script("keys.txt", keys, 3), true),
        &format!("scene: {last}\n"),
    );
    let click = "0 tap Tab\n1 mouse 500 380\n2 tap MouseLeft";
    expect(
        &run(&mut with_script("menu.txt", click, 3), true),
        "scene: sweeps\n",
    );
}

#[test]
fn backspace_resets_and_escape_quits() {
    let script = "0 tap Space\n1 tap Backspace\n2 tap Escape\n3 tap Space";
    expect(
        &run(&mut with_script("reset.txt", script, 9), true),
        "bodies: 0\n",
    );
}

/// Makes an empty folder, and saves a sandbox with one body there. Returns the file.
fn save_one_body(folder: &str) -> PathBuf {
    let path = Path::new(SCRATCH).join(folder);
    _ = std::fs::remove_dir_all(&path);
    std::fs::create_dir(&path).unwrap();
    let script = "0 mouse 250 660\n0 tap MouseLeft\n2 tap F5";
    run(&mut with_saves(folder, script), true);
    path.join("sandbox.jostle")
}

fn with_saves(folder: &str, script: &str) -> Command {
    let mut command = with_script(&format!("{folder}.txt"), script, 5);
    command.args(["--saves", folder]);
    command
}

#[test]
fn f5_saves_and_f9_loads_in_a_later_run() {
    save_one_body("good");
    let text = run(&mut with_saves("good", "0 tap Space\n2 tap F9"), true);
    expect(&text, "bodies: 1\n");
}

#[test]
fn a_save_that_cannot_be_loaded_is_explained_and_the_game_goes_on() {
    let file = save_one_body("bad");
    let assert_refused = |cause| {
        let text = run(&mut with_saves("bad", "0 tap Space\n2 tap F9"), true);
        for part in ["cannot load", "sandbox.jostle", cause, "bodies: 1000\n"] {
            expect(&text, part);
        }
    };
    let mut bytes = std::fs::read(&file).unwrap();
    std::fs::write(&file, &bytes[..100]).unwrap();
    assert_refused("cut short");
    bytes[100] ^= 1;
    std::fs::write(&file, bytes).unwrap();
    assert_refused("altered");
    std::fs::remove_file(&file).unwrap();
    assert_refused("os error 2");
}

/// A limit on the size of files stops the write part of the way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_last_good_save() {
    let file = save_one_body("full");
    let good = std::fs::read(&file).unwrap();
    let demo = with_saves("full", "0 tap Space\n2 tap F5");
    let mut limited = Command::new("sh");
    limited.current_dir(SCRATCH);
    limited.args(["-c", r#"trap '' XFSZ; ulimit -f 8; exec "$0" "$@""#, DEMO]);
    let text = run(limited.args(demo.get_args()), true);
    expect(&text, "cannot save full/sandbox.jostle: File too large");
    expect(&text, "bodies: 1000\n");
    assert!(std::fs::read(&file).unwrap() == good);
    assert_eq!(file.parent().unwrap().read_dir().unwrap().count(), 1);
}

fn in_level(name: &str, arguments: &str) -> Command {
    let levels = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/level/maps");
    let mut command = demo(&format!("--headless --steps 90 {arguments}--level"));
    command.arg(levels.join(name));
    command
}

#[test]
fn a_character_lands_in_a_level_of_any_format() {
    for name in ["cave.tmx", "cave.tmj", "world.ldtk"] {
        let text = run(&mut in_level(name, "--screenshot level.png "), true);
        expect(&text, "scene: level\n");
        expect(&text, "grounded: true\n");
        assert!(bright_pixels("level.png") > 20_000, "{name}");
    }
}

#[test]
fn a_levels_rules_are_followed_and_its_warnings_shown() {
    // The font has no such letters, which must not stop the drawing.
    let rules = "--solid layer=Ground,property=collides --trigger class=пещера ";
    let text = run(&mut in_level("cave.tmx", rules), true);
    expect(&text, "colliders: 1\nwarnings: 1\n");
    expect(&text, "the rule trigger(class \"пещера\") matches nothing");

    let text = run(
        &mut in_level("world.ldtk", "--only Cellar --solid value=stone "),
        true,
    );
    expect(&text, "colliders: 1\nwarnings: 0\n");
}

#[test]
fn bad_input_names_its_cause() {
    let failures = [
        (demo("--scene nowhere"), "possible values: sandbox"),
        (demo("--headless --steps 0"), "--steps"),
        (
            demo("--headless --level absent.tmx"),
            "cannot load absent.tmx",
        ),
        (in_level("cave.tmx", "--solid Ground "), "is none of layer="),
        (
            demo("--headless --script absent.txt"),
            "cannot read the script absent.txt",
        ),
        (
            demo("--headless --steps 1 --screenshot absent/a.png"),
            "cannot save the screenshot absent/a.png",
        ),
        (
            with_script("key.txt", "\n3 tap Banana", 1),
            "line 2: no key or mouse button is called \"Banana\"",
        ),
        (
            with_script("frame.txt", "-1 tap A", 1),
            "line 1: \"-1\" is not a whole number",
        ),
        (
            with_script("action.txt", "1 mouse 5", 1),
            "line 1: \"mouse 5\" is none of",
        ),
    ];
    for (mut command, cause) in failures {
        expect(&run(&mut command, false), cause);
    }
    expect(
        &run(demo("--steps 1").env("SDL_VIDEODRIVER", "dummy"), false),
        "there is no display",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn real_clicks_in_a_real_window_spawn_bodies_that_come_to_rest() {
    let mut command = Command::new("xvfb-run");
    command.args([
        "--auto-servernum",
        "--server-args=-screen 0 1280x720x24",
        "sh",
    ]);
    command.args([
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/click_window.sh"),
        DEMO,
    ]);
    let text = run(
        command.current_dir(SCRATCH).env("SDL_VIDEODRIVER", "x11"),
        true,
    );
    expect(&text, "bodies: 4\nasleep: 4\n");
    run(
        with_script("idle.txt", "", 1).args(["--screenshot", "idle.png"]),
        true,
    );
    assert!(bright_pixels("window.png") > bright_pixels("idle.png") + 40);
}
