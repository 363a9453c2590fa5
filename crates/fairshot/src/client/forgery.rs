//! Shots that an honest client never sends, for testing what a server does about them.

use super::Client;
use crate::math::{Aim, Vec3};
use crate::weapons::WeaponId;
use crate::world::{Action, Claim, EntityId, Tick};

/// One lie about a shot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Forgery {
    /// It is fired whether or not the weapon is ready or loaded.
    Unready,
    /// Its origin is moved by this many metres.
    Muzzle(Vec3),
    /// It has this aim, while the player's input goes on looking elsewhere.
    Direction(Aim),
    /// It is fired with this weapon.
    Weapon(WeaponId),
    /// Its picture is moved by this many snapshots: into the past if negative.
    Picture(i32),
    /// It is dated this many ticks earlier.
    Backdated(u8),
    /// It says that this prop was drawn this many metres from where it was.
    Prop(EntityId, Vec3),
}

impl Client {
    /// Sends a shot with a lie in it, skipping every check of the client's own.
    pub fn forge(&mut self, aim: Aim, forgery: Forgery) -> Option<Tick> {
        let (_, mut shot) = self.aim_shot(aim)?;
        match forgery {
            Forgery::Unready => {}
            Forgery::Muzzle(offset) => shot.origin = shot.origin + offset,
            Forgery::Direction(aim) => shot.aim = aim,
            Forgery::Weapon(weapon) => shot.weapon = weapon,
            Forgery::Prop(id, offset) => {
                let mut claim = Claim::of(self.view().entity(id)?)?;
                let moved = claim.pose().position + offset;
                claim.words[..3].copy_from_slice(&moved.0);
                shot.props.add(claim);
            }
            Forgery::Backdated(ticks) => {
                let tick = self.outbox.queue(Action::Fire(shot))? + -i32::from(ticks);
                self.outbox.commands.back_mut()?.tick = tick;
                return Some(tick);
            }
            Forgery::Picture(snapshots) => {
                let ticks = snapshots.saturating_mul(self.rules.snapshot_interval());
                (shot.picture.from, shot.picture.to) =
                    (shot.picture.from + ticks, shot.picture.to + ticks);
            }
        }
        self.outbox.shot_aim = Some(aim);
        self.outbox.queue(Action::Fire(shot))
    }
}
