//! What is inside a `FairshotClient` node. `client.gd` says what each call does.

use fairshot_script::{Client, Result, Steering, numbers};
use godot::prelude::*;

use crate::convert::{self, narrow, radians, value, vector, with_values};
use crate::failure::{Code, code, or_zero};
use crate::level::FairshotLevel;
use crate::rules::FairshotRulesCore;
use crate::slot::Slot;
use crate::world::{FairshotWorld, Source};

#[derive(GodotClass)]
#[class(init)]
struct FairshotClientCore {
    slot: Slot<Client>,
}

#[godot_api]
impl FairshotClientCore {
    #[func]
    fn start(
        &self,
        rules: Option<Gd<FairshotRulesCore>>,
        level: Option<Gd<FairshotLevel>>,
    ) -> Code {
        code(|| self.slot.start(rules, level, Client::new))
    }

    #[func]
    fn join(
        &self,
        rules: Option<Gd<FairshotRulesCore>>,
        level: Option<Gd<FairshotLevel>>,
        token: String,
    ) -> Code {
        code(|| self.slot.start(rules, level, |game, level| Client::connect(game, level, &token)))
    }

    #[func]
    fn join_open(
        &self,
        rules: Option<Gd<FairshotRulesCore>>,
        level: Option<Gd<FairshotLevel>>,
        address: String,
        user: i64,
        name: String,
    ) -> Code {
        let start = |game: &_, level| {
            Client::connect_open(game, level, &address, narrow("user", user)?, &name)
        };
        code(|| self.slot.start(rules, level, start))
    }

    #[func]
    fn stop(&self) -> Code {
        code(|| self.slot.stop())
    }

    #[func]
    fn is_running(&self) -> bool {
        self.slot.is_running()
    }

    #[func]
    fn world(&self) -> Gd<FairshotWorld> {
        FairshotWorld::of(Source::Client(self.slot.downgrade()))
    }

    /// `buttons` has a bit each for jump, crouch, sprint and interact, from the lowest.
    #[func]
    fn update(&self, now: f64, forward: f64, right: f64, aim: Vector2, buttons: i64) -> Code {
        let [jump, crouch, sprint, interact] = [0, 1, 2, 3].map(|bit| buttons >> bit & 1 == 1);
        let steering =
            Steering { forward, right, aim: radians(aim), jump, crouch, sprint, interact };
        code(|| self.slot.with(|client| client.update(now, &steering)))
    }

    #[func]
    fn set_input(&self, field: String, input: Variant) -> Code {
        code(|| self.slot.with(|client| client.set_input(&field, value(&input)?)))
    }

    #[func]
    fn fire(&self, aim: Vector2) -> u32 {
        self.ask(|client| Ok(client.fire(radians(aim))?.unwrap_or(0)))
    }

    #[func]
    fn draw_weapon(&self) -> bool {
        self.ask(|client| Ok(client.draw_weapon()))
    }

    #[func]
    fn reload(&self) -> bool {
        self.ask(|client| Ok(client.reload()))
    }

    #[func]
    fn switch_weapon(&self, name: String) -> bool {
        self.ask(|client| client.switch_weapon(&name))
    }

    #[func]
    fn send(&self, command: String, values: AnyDictionary, is_aimed: bool, aim: Vector2) -> u32 {
        let aim = is_aimed.then(|| radians(aim));
        self.ask(|client| {
            Ok(with_values(&values, |values| client.send(&command, values, aim))?.unwrap_or(0))
        })
    }

    #[func]
    fn poll_notice(&self) -> VarDictionary {
        convert::notice(self.ask(|client| Ok(client.poll_notice())))
    }

    #[func]
    fn player(&self) -> u32 {
        self.ask(|client| Ok(client.player()))
    }

    #[func]
    fn character(&self) -> u32 {
        self.ask(|client| Ok(client.viewpoint()))
    }

    #[func]
    fn corrections(&self) -> i64 {
        self.ask(|client| Ok(client.corrections() as i64))
    }

    #[func]
    fn projectiles(&self) -> Array<VarDictionary> {
        self.ask(|client| {
            let drawn = client.projectiles().map(|it| {
                Ok(vdict! {
                    "id" => it.id.to_bits(),
                    "weapon" => client.view().weapon_name(numbers::weapon_number(it.weapon))?,
                    "position" => vector(it.position.metres()),
                    "velocity" => vector(numbers::parts(it.velocity)),
                })
            });
            drawn.collect()
        })
    }

    #[func]
    fn handle_packet(&self, bytes: PackedByteArray, now: f64) -> Code {
        code(|| self.slot.with(|client| client.handle_packet(now, bytes.as_slice())))
    }

    #[func]
    fn poll_packet(&self, now: f64) -> PackedByteArray {
        self.ask(|client| Ok(client.poll_packet(now)?.unwrap_or_default().into()))
    }
}

impl FairshotClientCore {
    fn ask<T: Default>(&self, ask: impl FnOnce(&mut Client) -> Result<T>) -> T {
        or_zero(|| self.slot.with(ask))
    }
}
