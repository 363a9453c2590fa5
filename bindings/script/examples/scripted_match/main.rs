//! Prints the hash that the scripted match ends with. Each binding plays it too, and must agree.

mod reference;

fn main() {
    println!("{:016x}", reference::play().state().hash());
}
