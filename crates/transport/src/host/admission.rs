//! Who gets in, who keeps their seat, and who goes.

use std::time::Duration;

use fairshot::world::{MAX_PLAYERS, SIMULATION_VERSION};

use super::connection::{Connection, Phase, Route};
use super::{Host, HostEvent, Member, Presence};
use crate::session::{Fingerprints, ToGuest, ToHost};
use crate::{Ending, Identity, Role, UserId};

/// Connections of all kinds: every seat, each with a replacement on its way, twice over.
const MAX_CONNECTIONS: usize = 4 * MAX_PLAYERS;

/// Records taken from one guest in an update, so that no guest's messages crowd out another's.
const MAX_RECORDS_PER_UPDATE: usize = 8;

/// How long a goodbye is repeated to a guest who does not hang up.
const LINGER: Duration = Duration::from_secs(1);

impl Host {
    pub(super) fn greet(&mut self, route: Route, identity: Identity) {
        if self.closed.is_some() || self.connections.len() == MAX_CONNECTIONS {
            self.tell_game(HostEvent::Refused(identity, self.closed.unwrap_or(Ending::Full)));
            return self.hang_up(route);
        }
        self.connections.insert(route, Connection::new(identity, self.now));
    }

    pub(super) fn take_records(&mut self) {
        let mut records = Vec::new();
        for (route, Connection { stream, phase, .. }) in &mut self.connections {
            let readable = std::iter::from_fn(|| stream.read().transpose());
            let share = if *phase == Phase::Parting { 0 } else { MAX_RECORDS_PER_UPDATE };
            records.extend(readable.take(share).map(|record| (*route, record)));
        }
        for (route, record) in records {
            if let Err(ending) = record.and_then(|record| self.take_record(route, record)) {
                self.turn_away(route, ending);
            }
        }
    }

    fn take_record(&mut self, route: Route, record: ToHost) -> Result<(), Ending> {
        let Some(connection) = self.connections.get_mut(&route) else { return Ok(()) };
        let user = connection.identity.user;
        match (connection.phase, record) {
            (Phase::Unknown, ToHost::Version(SIMULATION_VERSION)) => {
                connection.phase = Phase::Compatible;
            }
            (Phase::Unknown, ToHost::Version(client)) => {
                return Err(Ending::Version { server: SIMULATION_VERSION, client });
            }
            (Phase::Compatible, ToHost::Hello(role)) => {
                let identity = connection.identity.clone();
                self.admit(route, identity, role)?;
            }
            (Phase::Loading, ToHost::Loaded(epoch, loaded)) if epoch == self.epoch => {
                self.seat(route, user, loaded)?;
            }
            // The level changed again while it was loading.
            (Phase::Loading, ToHost::Loaded(..)) | (Phase::Parting, _) => {}
            (Phase::Loading | Phase::Playing, ToHost::Message(message)) => {
                self.tell_game(HostEvent::Message(user, message));
            }
            _ => return Err(Ending::Protocol),
        }
        Ok(())
    }

    fn admit(&mut self, route: Route, identity: Identity, role: Role) -> Result<(), Ending> {
        let user = identity.user;
        let rivals = self.members().filter(|it| it.role == role && it.identity.user != user);
        if rivals.count() >= self.places(role) {
            return Err(Ending::Full);
        }
        if self.members.get(&user).is_some_and(|member| member.role != role) {
            self.remove(user, Ending::Replaced);
        }

        let earlier = self.members.remove(&user);
        if let Some(replaced) = earlier.as_ref().and_then(Member::route) {
            self.part(replaced, Ending::Replaced);
        }
        let (player, is_known) = earlier.map_or((None, false), |it| (it.player, it.is_known));
        let presence = Presence::Connected(route);
        self.members.insert(user, Member { identity, role, player, presence, is_known });
        self.ask_to_load(route);
        Ok(())
    }

    fn places(&self, role: Role) -> usize {
        let seats = self.stage.server.seats.min(MAX_PLAYERS);
        match role {
            Role::Player => seats,
            Role::Spectator => self.settings.spectators.min(MAX_PLAYERS - seats),
        }
    }

    pub(super) fn ask_to_load(&mut self, route: Route) {
        let (label, timeout) = (self.stage.label.clone(), self.settings.timeout);
        self.tell_guest(
            route,
            &ToGuest::Load { epoch: self.epoch, label, timeout },
            Phase::Loading,
        );
    }

    fn seat(&mut self, route: Route, user: UserId, loaded: Fingerprints) -> Result<(), Ending> {
        let own = self.fingerprints;
        if loaded != own {
            let (level, rules) = (loaded.level != own.level, loaded.rules != own.rules);
            return Err(Ending::Mismatch { level, rules });
        }
        let role = self.members.get(&user).ok_or(Ending::Protocol)?.role;
        let seated = self.members().filter(|it| it.role == role && it.player.is_some());
        if seated.filter(|it| it.identity.user != user).count() >= self.places(role) {
            return Err(Ending::Full);
        }
        let member = self.members.get_mut(&user).ok_or(Ending::Protocol)?;
        let event = if let Some(player) = member.player {
            self.server.rejoin(player);
            HostEvent::Reconnected(member.identity.clone(), player)
        } else {
            member.player = match member.role {
                Role::Player => self.server.join(),
                Role::Spectator => self.server.spectate(),
            };
            HostEvent::Seated(member.identity.clone(), member.player.ok_or(Ending::Full)?)
        };
        member.is_known = true;
        self.tell_game(event);
        self.tell_guest(route, &ToGuest::Seated(self.epoch), Phase::Playing);
        Ok(())
    }

    pub(super) fn drop_the_silent(&mut self) {
        let (now, settings) = (self.now, &self.settings);
        let patience = |connection: &Connection| match connection.phase {
            Phase::Loading => settings.load_timeout,
            Phase::Parting => LINGER,
            _ => settings.timeout,
        };
        let silent = self.connections.iter().filter(|(_, it)| now > it.since + patience(it));
        for (route, phase) in Vec::from_iter(silent.map(|(route, it)| (*route, it.phase))) {
            match phase {
                Phase::Parting => self.hang_up(route),
                _ => self.lose(route, Ending::TimedOut),
            }
        }

        let hold = self.settings.seat_hold;
        let gone = self.members.iter().filter_map(|(user, member)| match member.presence {
            Presence::Away { since, cause } if now >= since + hold => Some((*user, cause)),
            _ => None,
        });
        for (user, cause) in Vec::from_iter(gone) {
            self.remove(user, cause);
        }
    }

    /// Ends a connection that has failed. Its player may come back.
    pub(super) fn lose(&mut self, route: Route, cause: Ending) {
        let member = self.members.values_mut().find(|member| member.route() == Some(route));
        let Some(member) = member.filter(|it| it.is_known && it.role == Role::Player) else {
            return self.turn_away(route, cause);
        };
        member.presence = Presence::Away { since: self.now, cause };
        let event = HostEvent::Lost(member.identity.clone(), cause);
        self.tell_game(event);
        self.part(route, cause);
    }

    /// Ends a connection, and its user's part in the match if it is their current one.
    pub(super) fn turn_away(&mut self, route: Route, ending: Ending) {
        let Some(Connection { identity, phase, .. }) = self.connections.get(&route) else { return };
        match phase {
            Phase::Parting => {}
            Phase::Loading | Phase::Playing => self.remove(identity.user, ending),
            Phase::Unknown | Phase::Compatible => {
                self.tell_game(HostEvent::Refused(identity.clone(), ending));
                self.part(route, ending);
            }
        }
    }

    pub(super) fn remove(&mut self, user: UserId, ending: Ending) {
        let Some(member) = self.members.remove(&user) else { return };
        if let Some(player) = member.player {
            self.server.leave(player);
        }
        if let Some(route) = member.route() {
            self.part(route, ending);
        }
        let event = if member.is_known { HostEvent::Left } else { HostEvent::Refused };
        self.tell_game(event(member.identity, ending));
    }

    pub(super) fn part(&mut self, route: Route, ending: Ending) {
        self.tell_guest(route, &ToGuest::Goodbye(ending), Phase::Parting);
    }

    pub(super) fn hang_up(&mut self, route: Route) {
        self.connections.remove(&route);
        self.listeners[route.0].close(route.1);
    }
}
