//! What one save costs. It asks nothing else of Teak, so that an older build can be measured beside this one.

use fastrand::Rng;

use crate::{
    library,
    measure::{empty_home, report, stack_in, timed},
};

const SAVES: usize = 2000;

pub fn run() {
    let home = empty_home();
    // Reading would compete with the saves, and blur a small difference between two builds.
    let stack = stack_in(home.path()).env("TEAK_READING", "off").start();
    let (user, mut rng) = (stack.admin(), Rng::with_seed(4));
    let cards = (0..SAVES).map(|number| library::card(&mut rng, number));
    report("save, with reading and the model off", cards.map(|card| timed(|| user.save(card)).1).collect());
}
