//! The conformance suite: every check of physics, on every solver of physical rules.
//!
//! A check is a function of `On`, which says where to run it. It sees its solver only as a
//! `dyn Solver`, so the CPU and the GPU get the same scenes and the same bounds. Expected values
//! come from arithmetic or theory, never from a solver.
//!
//! Each file ends by listing its checks in `on_both_solvers!`. A check that is left out of the list
//! is dead code, which the lints refuse. To run one solver's half:
//!
//! ```sh
//! cargo test --lib conformance -- --skip ::gpu
//! ```

/// Turns each check into the tests `<check>::cpu` and `<check>::gpu`, with the attributes given.
macro_rules! on_both_solvers {
    ($($(#[$attribute:meta])* $check:ident),* $(,)?) => {$(
        mod $check {
            use $crate::solver::conformance::setups::On;

            #[test]
            $(#[$attribute])*
            fn cpu() {
                super::$check(On::Cpu);
            }

            #[test]
            $(#[$attribute])*
            fn gpu() {
                super::$check(On::Gpu);
            }
        }
    )*};
}

mod barriers;
mod cages;
mod cases;
mod changes;
mod conservation;
mod curves;
mod findings;
mod flow;
mod gases;
mod gravity;
mod impacts;
mod joints;
mod loads;
pub mod measures;
mod movers;
mod random;
mod rough;
pub mod setups;
mod sketch;
mod slopes;
mod slow;
mod statics;
