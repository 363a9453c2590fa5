use std::collections::VecDeque;
use std::sync::Arc;

use fairshot_script::{Client, Game, Hook, Notice, Result, Server, Steering, Turn, Value};

use crate::reference::{DELAY_FRAMES, FRAME_RATE, level};

pub fn deathmatch() -> Game {
    let mut game = Game::default();
    game.add_deathmatch().unwrap();
    game.set("deathmatch.home_spawns", Value::Flag(true)).unwrap();
    game
}

pub fn on(
    game: &mut Game,
    hooks: &[Hook],
    run: impl Fn(Hook, Turn) -> Result + Send + Sync + 'static,
) {
    game.add_script(hooks, Arc::new(move |hook, turn| run(hook, turn).unwrap()));
}

pub fn id(value: Value) -> u32 {
    let Value::Integer(number) = value else { panic!("{value:?} is no entity") };
    number as u32
}

/// A server and its clients, 200 ms apart.
pub struct Rig {
    pub server: Server,
    pub clients: Vec<Client>,
    pub frame: u32,
    up: VecDeque<(u32, u32, Vec<u8>)>,
    down: VecDeque<(u32, u32, Vec<u8>)>,
}

impl Rig {
    pub fn new(game: &Game, players: usize) -> Self {
        let mut server = Server::new(game, level(), players).unwrap();
        let mut join = || server.join().and_then(|_| Client::new(game, level())).unwrap();
        let clients = (0..players).map(|_| join()).collect();
        Self { server, clients, frame: 0, up: VecDeque::new(), down: VecDeque::new() }
    }

    pub fn run(&mut self, frames: u32, mut play: impl FnMut(&mut [Client], u32, f64)) -> Result {
        for frame in self.frame..self.frame + frames {
            let (now, arrival) = (f64::from(frame) / f64::from(FRAME_RATE), frame + DELAY_FRAMES);
            while let Some((_, player, packet)) = self.up.pop_front_if(|it| it.0 == frame) {
                self.server.handle_packet(now, player, &packet)?;
            }
            self.server.update(now)?;
            while let Some((player, packet)) = self.server.poll_packet()? {
                self.down.push_back((arrival, player, packet.to_vec()));
            }
            while let Some((_, player, packet)) = self.down.pop_front_if(|it| it.0 == frame) {
                self.clients[player as usize - 1].handle_packet(now, &packet)?;
            }
            play(&mut self.clients, frame, now);
            for (player, client) in (1..).zip(&mut self.clients) {
                self.up.extend(client.poll_packet(now)?.map(|it| (arrival, player, it.to_vec())));
            }
            self.frame += 1;
        }
        Ok(())
    }

    pub fn idle(&mut self, frames: u32) {
        let stand = |clients: &mut [Client], _, now| {
            clients.iter_mut().for_each(|it| it.update(now, &Steering::default()).unwrap());
        };
        self.run(frames, stand).unwrap();
    }

    pub fn character(&self, player: u32) -> u32 {
        id(self.server.view().get(player, "Player.viewpoint").unwrap())
    }

    pub fn events(&mut self, name: &str) -> Vec<Notice> {
        std::iter::from_fn(|| self.server.poll_notice()).filter(|it| it.name == name).collect()
    }
}
