//! What is inside a `FairshotServer` node. `server.gd` says what each call does.

use fairshot_script::Server;
use godot::prelude::*;

use crate::convert::{self, id, narrow, with_values};
use crate::failure::{Code, code, or_zero};
use crate::level::FairshotLevel;
use crate::rules::FairshotRulesCore;
use crate::slot::Slot;
use crate::world::{FairshotWorld, Source};

#[derive(GodotClass)]
#[class(init)]
struct FairshotServerCore {
    slot: Slot<Server>,
}

#[godot_api]
impl FairshotServerCore {
    #[func]
    fn start(
        &self,
        rules: Option<Gd<FairshotRulesCore>>,
        level: Option<Gd<FairshotLevel>>,
        seats: i64,
    ) -> Code {
        let start = |game: &_, level| Server::new(game, level, narrow("seats", seats)?);
        code(|| self.slot.start(rules, level, start))
    }

    #[func]
    fn listen(
        &self,
        rules: Option<Gd<FairshotRulesCore>>,
        level: Option<Gd<FairshotLevel>>,
        seats: i64,
        address: String,
        key: Variant,
    ) -> Code {
        let key = (!key.is_nil()).then(|| key.to_string());
        let start = |game: &_, level| {
            Server::listen(game, level, narrow("seats", seats)?, &address, key.as_deref())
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
        FairshotWorld::of(Source::Server(self.slot.downgrade()))
    }

    #[func]
    fn address(&self) -> String {
        let address = or_zero(|| self.slot.with(|server| Ok(server.address())));
        address.map(|address| address.to_string()).unwrap_or_default()
    }

    #[func]
    fn verify(&self, depth: i64) -> Code {
        code(|| self.slot.with(|server| server.verify(narrow("depth", depth)?)))
    }

    #[func]
    fn update(&self, now: f64) -> Code {
        code(|| self.slot.with(|server| server.update(now).map(drop)))
    }

    #[func]
    fn send(&self, command: String, values: AnyDictionary) -> Code {
        code(|| with_values(&values, |values| self.slot.with(|it| it.send(&command, values))))
    }

    #[func]
    fn poll_notice(&self) -> VarDictionary {
        convert::notice(or_zero(|| self.slot.with(|server| Ok(server.poll_notice()))))
    }

    #[func]
    fn join(&self) -> u32 {
        or_zero(|| self.slot.with(Server::join))
    }

    #[func]
    fn leave(&self, player: i64) -> Code {
        code(|| self.slot.with(|server| server.leave(id(player)?)))
    }

    #[func]
    fn handle_packet(&self, player: i64, bytes: PackedByteArray, now: f64) -> Code {
        code(|| self.slot.with(|server| server.handle_packet(now, id(player)?, bytes.as_slice())))
    }

    #[func]
    fn poll_packet(&self) -> VarDictionary {
        let poll = |server: &mut Server| {
            Ok(server.poll_packet()?.map_or_else(VarDictionary::new, |(player, bytes)| {
                vdict! { "player" => player, "bytes" => &PackedByteArray::from(bytes) }
            }))
        };
        or_zero(|| self.slot.with(poll))
    }
}
