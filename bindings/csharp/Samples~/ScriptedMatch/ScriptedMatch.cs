using System;

namespace Fairshot.Samples
{
    /// <summary>
    /// For eight seconds, one player runs and dashes into a crate and a wall, and the other shoots at them. It prints
    /// the hash of the server's last state, which is the same from Rust, C, C# and Godot.
    /// </summary>
    public static class ScriptedMatch
    {
        public static void Main()
        {
            using (var game = MakeGame())
            using (var level = MakeLevel())
            using (var match = new LocalMatch(game, level, 2))
            {
                match.Play(8, it =>
                {
                    Run(it, it.Clients[0]);
                    Shoot(it, it.Clients[1]);
                });
                Console.WriteLine(match.Server.View.Hash().ToString("x16"));
            }
        }

        public static Level MakeLevel()
        {
            using (var builder = new LevelBuilder())
            {
                builder.AddBox(new Vec3(0, -0.5, 0), new Vec3(64, 0.5, 64));
                builder.AddBox(new Vec3(0, 1.5, -12), new Vec3(6, 1.5, 0.5));
                builder.AddSpawn(new Vec3(-4, 0, 0));
                builder.AddSpawn(new Vec3(4, 0, 0));
                return builder.Build();
            }
        }

        /// <summary>Holds forward and the dash, and turns half a radian each second.</summary>
        public static void Run(LocalMatch match, Client client)
        {
            int second = match.Frame / LocalMatch.FrameRate;
            client.SetInput(Dash.Button, second >= 1);
            client.Update(match.Now, new Controls { Forward = 1, Aim = new Aim(0.5 * second, 0) });
        }

        /// <summary>Stands still, and twice a second fires at the first player's eye, as it is drawn.</summary>
        static void Shoot(LocalMatch match, Client client)
        {
            client.Update(match.Now, new Controls());
            if (match.Frame % (LocalMatch.FrameRate / 2) != 0) return;
            var way = Eye(client.View, new Entity(1)) - Eye(client.View, new Entity(2));
            if (way.HasValue) client.Fire(Aim.Along(way.Value));
        }

        static Vec3? Eye(View view, Entity player)
        {
            if (view.Kind(player) == null) return null;
            var character = view.Get(player, Fields.Viewpoint);
            return view.Kind(character) == null ? (Vec3?)null : view.Eye(character);
        }

        static Game MakeGame()
        {
            var game = new Game();
            game.AddDeathmatch();
            game.Set("deathmatch.home_spawns", true);
            game.AddKind("crate", KindBase.Body);
            int crate = game.AddModel(Model.Box(new Vec3(0.5, 0.5, 0.5), 20));
            Dash.Declare(game);
            game.AddHooks(new DashAtACrate(crate));
            return game;
        }

        sealed class DashAtACrate : Dash
        {
            readonly int model;

            public DashAtACrate(int model) { this.model = model; }

            public override void OnStarted(Turn turn) => turn.Place("crate", model, new Vec3(-4, 0.5, -6));
        }
    }
}
