//! `FairshotWorld`: a server's state, a client's as it is drawn, or a tick in progress.
//!
//! This file has what any of them can be asked. Each call is that of `fairshot_script::View`.

mod in_hooks;

use std::cell::{Cell, RefCell};
use std::rc::Weak;

use fairshot_script::{Client, Contact, Fault, Query, Result, Server, Turn, View};
use godot::prelude::*;

use crate::convert::{id, narrow, parts, quaternion, variant, vector};
use crate::failure::or_zero;
use crate::slot::busy;

pub enum Source {
    Server(Weak<RefCell<Server>>),
    Client(Weak<RefCell<Client>>),
    Hook(Cell<Turn>),
}

#[derive(GodotClass)]
#[class(no_init)]
pub struct FairshotWorld {
    source: Source,
}

#[godot_api]
impl FairshotWorld {
    #[func]
    fn tick(&self) -> u32 {
        self.read(|view| Ok(view.tick()))
    }

    /// In hexadecimal, since GDScript has no unsigned integer.
    #[func]
    fn state_hash(&self) -> String {
        self.read(|view| Ok(format!("{:016x}", view.hash())))
    }

    #[func]
    fn entities(&self, kind: String) -> PackedInt64Array {
        self.read(|view| Ok(view.entities(Some(&kind))?.into_iter().map(i64::from).collect()))
    }

    #[func]
    fn exists(&self, entity: i64) -> bool {
        self.read(|view| Ok(id(entity).and_then(|entity| view.entity(entity)).is_ok()))
    }

    #[func]
    fn owner_of(&self, entity: i64) -> u32 {
        self.read(|view| view.owner(id(entity)?))
    }

    #[func]
    fn get_field(&self, entity: i64, field: String) -> Variant {
        self.read(|view| view.get(id(entity)?, &field).map(variant))
    }

    #[func]
    fn get_fields(&self, entity: i64) -> VarDictionary {
        self.read(|view| {
            let mut fields = VarDictionary::new();
            let values = view.entity(id(entity)?)?.values();
            values.for_each(|(name, value)| fields.set(name, &variant(value)));
            Ok(fields)
        })
    }

    #[func]
    fn time_left(&self, entity: i64, field: String) -> f64 {
        self.read(|view| view.time_left(id(entity)?, &field))
    }

    #[func]
    fn transform(&self, entity: i64) -> Transform3D {
        self.read(|view| {
            let (position, rotation) = view.pose(id(entity)?)?;
            Ok(Transform3D::new(Basis::from_quaternion(quaternion(rotation)), vector(position)))
        })
    }

    #[func]
    fn eye(&self, entity: i64) -> Vector3 {
        self.read(|view| view.eye(id(entity)?).map(vector))
    }

    /// Its `name`, `loaded` and `reserve`, or nothing.
    #[func]
    fn held_weapon(&self, entity: i64) -> VarDictionary {
        self.read(|view| {
            let Some([weapon, loaded, reserve]) = view.held_weapon(id(entity)?)? else {
                return Ok(VarDictionary::new());
            };
            let name = view.weapon_name(weapon)?;
            Ok(vdict! { "name" => name, "loaded" => loaded, "reserve" => reserve })
        })
    }

    #[func]
    fn weapon_name(&self, number: i64) -> String {
        self.read(|view| Ok(view.weapon_name(narrow("a weapon", number)?)?.to_owned()))
    }

    #[func]
    fn cast(
        &self,
        from: Vector3,
        delta: Vector3,
        #[opt(default = 0.0)] radius: f64,
        #[opt(default = 0)] ignore: i64,
    ) -> VarDictionary {
        self.read(|view| view.cast(&query(from, delta, radius, ignore)?).map(contact))
    }
}

impl FairshotWorld {
    pub fn of(source: Source) -> Gd<Self> {
        Gd::from_object(Self { source })
    }

    /// Stands for `turn` while `hook` runs. A hook that deals damage has others run inside it.
    pub fn during(&self, turn: Turn, hook: impl FnOnce()) {
        if let Source::Hook(current) = &self.source {
            let outer = current.replace(turn);
            hook();
            current.set(outer);
        }
    }

    fn read<T: Default>(&self, read: impl FnOnce(View<'_>) -> Result<T>) -> T {
        or_zero(|| match &self.source {
            Source::Server(server) => borrowing(server, |server| read(server.view())),
            Source::Client(client) => borrowing(client, |client| read(client.view())),
            Source::Hook(turn) => turn.get().read(read),
        })
    }
}

fn borrowing<P, T>(peer: &Weak<RefCell<P>>, read: impl FnOnce(&P) -> Result<T>) -> Result<T> {
    let peer = peer.upgrade().ok_or_else(|| Fault::Stale.because("its match is not running"))?;
    read(&*peer.try_borrow().map_err(|_| busy())?)
}

fn query(from: Vector3, delta: Vector3, radius: f64, ignore: i64) -> Result<Query> {
    Ok(Query { from: parts(from), delta: parts(delta), radius, ignore: id(ignore)? })
}

/// Empty for none. Its zone is -1 unless it is on a hitbox.
fn contact(contact: Option<Contact>) -> VarDictionary {
    let Some(contact) = contact else { return VarDictionary::new() };
    vdict! {
        "target" => contact.target,
        "point" => vector(contact.point),
        "normal" => vector(contact.normal),
        "distance" => contact.distance,
        "zone" => contact.zone.map_or(-1, |zone| zone as i64),
    }
}
