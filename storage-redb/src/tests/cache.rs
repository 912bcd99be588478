//! Checkpoints and vectors.

use habitude_core::embed::Vector;
use habitude_core::store::{Cache, Store};

use super::*;

fn entry(number: u16) -> (u128, Vector) {
    let key = u128::from(number).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
    (key, Vector::new(&[100.0, f32::from(number % 100), f32::from(number / 100)].repeat(128), 1.0))
}

fn hits(store: &mut DataDir, count: u16) -> usize {
    let found = (0..count).map(entry).filter_map(|(key, vector)| Some((store.vector(key).unwrap()?, vector)));
    let hits = found.inspect(|(found, saved)| assert_eq!(found, saved)).count();
    store.release();
    hits
}

#[test]
fn vectors_are_found_by_every_process_and_damage_is_only_a_miss() {
    let (_folder, mut store) = scratch();
    store.append(&undated("ls")).unwrap();
    let mut other = DataDir::open(store.path()).unwrap();
    for start in (0..3000).step_by(300) {
        store.save_vectors(0, &(start..start + 300).map(entry).collect::<Vec<_>>()).unwrap();
        assert_eq!((hits(&mut store, 3000), hits(&mut other, 3000)), (start as usize + 300, start as usize + 300));
    }
    assert_eq!(store.check().unwrap(), Default::default());
    for (path, mut bytes) in files(&store.path().join("cache")) {
        bytes.iter_mut().step_by(5000).for_each(|byte| *byte ^= 4);
        fs::write(store.path().join("cache").join(path), bytes).unwrap();
    }
    assert!(hits(&mut other, 3000) < 3000);
    assert_eq!(store.check().unwrap().cache_damage.len(), 2);
    store.save_vectors(0, &(0..3000).map(entry).collect::<Vec<_>>()).unwrap();
    assert_eq!(hits(&mut other, 3000), 3000);
    store.clear_cache().unwrap();
    store.save_vectors(0, &[entry(0)]).unwrap();
    assert_eq!(hits(&mut other, 3000), 1);
}

#[test]
fn a_checkpoint_ends_at_its_first_damaged_piece() {
    let (_folder, mut store) = scratch();
    store.append(&undated("ls")).unwrap();
    let state: Vec<_> = (0..300_000_u32).map(|number| (number % 251) as u8).collect();
    store.save_checkpoint("../state", 0, &mut |sink| state.chunks(7001).for_each(&mut *sink)).unwrap();
    let load = |store: &mut DataDir| {
        let mut bytes = Vec::new();
        store.load_checkpoint("../state", &mut |chunks| bytes.extend(chunks.flatten())).unwrap();
        bytes
    };
    assert!(load(&mut store) == state);

    let (path, mut bytes) = files(&store.path().join("cache")).pop_first().unwrap();
    bytes[100_000] ^= 1;
    fs::write(store.path().join("cache").join(path), bytes).unwrap();
    let loaded = load(&mut store);
    assert!(loaded.len() < 100_000 && state.starts_with(&loaded));
}
