//! A bad file is refused with its cause, and the scene stays as it was.

use jostle::limits::MAX_SAVE_BYTES;
use jostle::{Error, Registry};

use crate::saves::{VERSION_AT, are_alike, assemble, put, seal, sections};
use crate::showcase::{Heard, Name, built, components, playing};

fn good() -> Vec<u8> {
    built().save(&components()).unwrap()
}

/// Has one scene in play refuse all of these, each for a cause with those words in it.
#[track_caller]
fn assert_refused_by(
    registry: &Registry<Heard>,
    files: impl IntoIterator<Item = (Vec<u8>, &'static str)>,
) {
    let (mut scene, mut untouched) = (playing(), playing());
    for (bytes, words) in files {
        let error = scene.load(&bytes, registry).unwrap_err();
        assert!(
            matches!(error, Error::BadSave { .. }) && error.to_string().contains(words),
            "{error} for {words:?}"
        );
    }
    assert!(scene.save(&components()) == untouched.save(&components()));
    for _ in 0..10 {
        assert!(are_alike(&scene, &untouched));
        scene.step(&mut Heard::new());
        untouched.step(&mut Heard::new());
    }
}

#[track_caller]
fn assert_refused(files: impl IntoIterator<Item = (Vec<u8>, &'static str)>) {
    assert_refused_by(&components(), files);
}

#[test]
fn a_file_that_is_cut_short_anywhere() {
    let good = good();
    assert_refused((0..good.len()).map(|length| (good[..length].to_vec(), "cut short")));
}

#[test]
fn a_file_with_any_one_bit_changed() {
    let good = good();
    assert_refused((0..8 * good.len()).map(|bit| {
        let mut bytes = good.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let cause = match bit / 8 {
            0..8 => "does not begin as a jostle save",
            12..16 if bytes[bit / 8] > good[bit / 8] => "cut short",
            12..16 => "but was saved with",
            _ => "altered",
        };
        (bytes, cause)
    }));
}

#[test]
fn a_file_that_was_taken_for_text() {
    let good = good();
    let with_crlf = good
        .split(|&byte| byte == b'\n')
        .collect::<Vec<_>>()
        .join(&b"\r\n"[..]);
    assert_refused([
        (with_crlf, "does not begin"),
        (
            String::from_utf8_lossy(&good).into_owned().into(),
            "does not begin",
        ),
        ([b"\xEF\xBB\xBF", &good[..]].concat(), "does not begin"),
        ([&good[..], b"\n"].concat(), "but was saved with"),
    ]);
}

#[test]
fn a_file_that_is_too_large() {
    assert_refused([(
        vec![0; MAX_SAVE_BYTES + 1],
        "too large: 268435457 bytes, where the limit is 268435456",
    )]);
}

#[test]
fn a_file_of_another_version() {
    let of_version = |version| {
        let mut bytes = good();
        put(&mut bytes, VERSION_AT, version);
        seal(bytes)
    };
    assert_refused([
        (of_version(2), "version 2, from a newer jostle"),
        (
            seal(of_version(u32::MAX)[..20].to_vec()),
            "from a newer jostle",
        ),
        (of_version(0), "no version 0"),
    ]);
}

#[test]
fn a_file_whose_checksum_is_right_and_whose_contents_are_not() {
    let good = good();
    let (scene, caches) = sections(&good);
    let replacing = |old: f32, new: f32| {
        let at = scene
            .windows(4)
            .position(|it| it == old.to_le_bytes())
            .unwrap();
        assemble(
            &[&scene[..at], &new.to_le_bytes(), &scene[at + 4..]].concat(),
            caches,
        )
    };
    assert_refused([
        (seal(good[..22].to_vec()), "its sections do not fit"),
        (seal(good[..200].to_vec()), "its sections do not fit"),
        (assemble(&scene[..200], caches), "runs past the end"),
        (
            assemble(&[scene, b"more"].concat(), caches),
            "4 bytes are left over",
        ),
        (replacing(0.0004, f32::NAN), "min_mtv_len_sq"),
        (replacing(1.25, f32::INFINITY), "gravity scale"),
        (replacing(50_000.0, -1.0), "break force"),
    ]);
}

#[test]
fn a_file_with_a_component_that_is_not_known() {
    let registry = Registry::new().with::<Name>("name");
    assert_refused_by(
        &registry,
        [(good(), "\"keepsakes\" is not in the registry")],
    );
}

#[test]
fn a_file_whose_component_is_of_another_type() {
    use crate::showcase::{Ear, Keepsakes};
    let registry = Registry::new()
        .with::<Ear>("name")
        .with::<Keepsakes>("keepsakes")
        .with::<Name>("ear");
    assert_refused_by(
        &registry,
        [(
            good(),
            "its component \"name\" cannot be read as `saves::showcase::Ear`",
        )],
    );
}
