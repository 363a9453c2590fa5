using System;
using System.Linq;
using System.Threading;
using static Fairshot.Tests.Rig;

namespace Fairshot.Tests
{
    static class PlayTests
    {
        public static void EveryTypeOfFieldReachesTheClient()
        {
            ReachesTheClient(true);
            ReachesTheClient(-7);
            ReachesTheClient(-2.5);
            ReachesTheClient(new Vec3(1, -0.5, 3));
            ReachesTheClient(new Vec3(16000.000244140625, 0, 3), FieldType.Position);
            ReachesTheClient(new Quat(0, 1, 0, 0));
            ReachesTheClient(new Aim((float)(Math.PI / 2), 0));
            ReachesTheClient(new Entity(uint.MaxValue));
            ReachesTheClient(Zone.Limb);
        }

        public static void RocketIsDrawnInFlightAndItsImpactIsTold()
        {
            var game = Deathmatch();
            game.SetLoadout("rocket");
            using (var match = Start(game))
            {
                var client = match.Clients[0];
                match.Idle(1);
                var held = client.View.HeldWeapon(client.Viewpoint).Value;
                Same("rocket 4", $"{client.View.WeaponName(held.Weapon)} {held.Loaded}");
                uint shot = client.Fire(East).Value;
                Same(null, client.Fire(East));
                match.Idle(0.1);
                var rocket = client.Projectiles().Single();
                Holds(rocket.Owner == client.Player && rocket.Velocity.X > 39, "the rocket flies east");
                match.Idle(1);
                Notice notice;
                while (match.Server.PollNotice(out notice) && notice.Name != "Impact") { }
                Same(shot, notice.Tick);
                Same(Struck.Hitbox, notice.Get(new Field<Struck>("struck")));
            }
        }

        public static void ShapesAreWhereTheyWerePut()
        {
            Level level;
            using (var builder = new LevelBuilder())
            {
                builder.AddTerrain(new Vec3(-8, 0, -8), new Vec3(16, 1, 16), new ushort[4], 2);
                builder.AddHull(new Vec3(19, 0, -1), new Vec3(21, 0, -1), new Vec3(20, 0, 2), new Vec3(20, 4, 0));
                Vec3[] roof = { new Vec3(29, 5, -1), new Vec3(30, 5, 2), new Vec3(31, 5, -1) };
                builder.AddMesh(roof, new[] { 0, 1, 2 });
                builder.AddSpawn(new Vec3(-4, 0, 0), 1);
                level = builder.Build();
            }
            Near(1, level.Spawns().Single().Yaw);
            var onItsSide = Quat.FromAxisAngle(new Vec3(0, 0, 1), Math.PI / 2);
            var game = Deathmatch(new AtEndOfTick(turn =>
            {
                if (turn.View.Entities("post").Any()) return;
                turn.Place("post", 0, new Vec3(40, 0, 0), onItsSide);
                turn.Teleport(turn.Spawn("target"), new Vec3(50, 0, 0));
            }));
            game.AddKind("post", KindBase.Collider);
            game.AddModel(Model.Capsule(0.5, 4, 1));
            game.AddKind("target", KindBase.Placed);
            var hitbox = Hitbox.Box(Zone.Head, new Vec3(0, 1, 0), new Vec3(2, 1, 1));
            hitbox.Rotation = onItsSide;
            game.AddHitbox("target", hitbox);
            using (var match = Start(game, 1, level))
            {
                match.Idle(0.1);
                double[] heights = { 0, 0, 4, 5, 0.5, 3 };
                for (int i = 0; i < heights.Length; i++)
                {
                    var down = new Query { From = new Vec3(10 * i, 9, 0), Delta = new Vec3(0, -20, 0) };
                    Same(i != 1, match.Server.View.Cast(down, out Contact met));
                    Near(heights[i], met.Point.Y);
                }
            }
        }

        public static void MathsAgreesWithTheFramework()
        {
            Func<double, double>[] own =
                { Maths.Sin, Maths.Cos, Maths.Tan, Maths.Asin, Maths.Acos, Maths.Exp, Maths.Log };
            Func<double, double>[] known = { Math.Sin, Math.Cos, Math.Tan, Math.Asin, Math.Acos, Math.Exp, Math.Log };
            for (int i = 0; i < own.Length; i++) Near(known[i](0.3), own[i](0.3));
            Near(Math.Atan2(1, -2), Maths.Atan2(1, -2));
            Near(Math.Pow(2, 0.3), Maths.Pow(2, 0.3));
            Quat aboutX = Quat.FromAxisAngle(new Vec3(1, 0, 0), Math.PI / 2);
            Quat aboutY = Quat.FromAxisAngle(new Vec3(0, 1, 0), Math.PI / 2);
            Near(1, (aboutY * aboutX * new Vec3(0, 1, 0)).X);
            Near(-1, (aboutX.Inverse * new Vec3(0, 1, 0)).Z);
        }

        public static void ClientIsSeatedOverUdp()
        {
            using (var game = Deathmatch())
            using (var level = Level.Arena())
            using (var server = Server.Listen(game, level, 2, "127.0.0.1:0"))
            using (var client = Client.ConnectOpen(game, level, $"127.0.0.1:{server.Port}", 7, "Zo\u00eb"))
            {
                for (double now = 0; client.Viewpoint == Entity.None; now += 0.01)
                {
                    Holds(now < 30, "the handshake ends");
                    server.Update(now);
                    client.Update(now, new Controls());
                    Thread.Sleep(1);
                }
                Notice notice;
                while (server.PollNotice(out notice) && notice.Name != "Seated") { }
                Same("Zo\u00eb", notice.Text);
            }
        }

        static void ReachesTheClient<T>(T value, FieldType? type = null)
        {
            var field = new Field<T>("Sample.value");
            var game = Deathmatch(new AtEndOfTick(turn =>
            {
                if (turn.IsServer) turn.Set(Entity.Match, field, value);
            }));
            game.AddField("match", field, new FieldOptions { Type = type });
            using (var match = Start(game, 1))
            {
                match.Idle(1);
                Same(value, match.Clients[0].View.Get(Entity.Match, field));
            }
        }
    }
}
