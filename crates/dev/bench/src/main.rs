//! Prints `growth, operation, fuel before it, fuel after it`, tab-separated, for the built contract.

mod case;
mod deployment;
mod docket;

use case::Size;
use deployment::{Costs, Deployment};

fn main() {
    let plain = case::costs(Size::Plain);
    print("entries", &plain, &case::costs(Size::Crowded));
    print("limits", &plain, &case::costs(Size::AtLimits));
    print("roster", &plain, &case::costs(Size::FullRoster));
    let mut deployment = Deployment::new(3);
    let [small, large] = [1_000, 10_000].map(|cases| docket::costs_at(&mut deployment, cases));
    print("cases", &small, &large);
}

fn print(growth: &str, small: &Costs, large: &Costs) {
    for ((operation, small), (_, large)) in small.iter().zip(large) {
        println!("{growth}\t{operation}\t{small}\t{large}");
    }
}
