//! A dependency's trait impls reach the game's code. These lines compile only while none of ours
//! lets a plain number or a bool be compared with a type of its own.

use jostle::level::Loader;

use crate::load;

#[test]
fn the_readers_leave_a_games_type_inference_alone() {
    let name = match cfg!(feature = "tiled") {
        true => "cave.tmj",
        false => "world.ldtk",
    };
    let (_, level) = load(&Loader::new(), name, &[]);
    let ghosts = || level.objects().filter(|object| object.class == "ghost");

    macro_rules! check {
        ($($number:ty),*) => {$(
            let counts = Vec::from_iter(ghosts().map(|ghost| ghost.tags.len() as $number));
            assert_eq!(counts, []);
            assert_eq!(counts.first().copied().unwrap_or_default(), counts.iter().sum());
            let side = level.tile_size.x as $number;
            assert_eq!(side, "16".parse().unwrap());
            assert!(side > Default::default());
        )*};
    }
    check!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64);
    assert_eq!(Vec::from_iter(ghosts().map(|ghost| ghost.id > 0)), []);
}
