using System;
using System.Threading.Tasks;
using Fairshot.Samples;
using static Fairshot.Tests.Rig;

namespace Fairshot.Tests
{
    static class BadInputTests
    {
        static readonly double[] NotFinite = { double.NaN, double.PositiveInfinity, double.NegativeInfinity, 1e300 };
        static readonly byte[] Buffer = new byte[Server.MaxPacket];

        public static void NullAndDisposedObjectsAreStale()
        {
            var game = Deathmatch();
            var level = Level.Arena();
            var builder = new LevelBuilder();
            var server = new Server(game, level, 1);
            var client = new Client(game, level);
            var view = server.View;
            Refused(ErrorCode.Stale, () => new Server(null, level, 1), () => new Client(game, null),
                () => default(View).Hash(), () => default(Turn).Despawn(First), () => default(Motor).Release());

            foreach (var it in new IDisposable[] { game, level, builder, server, client, client }) it.Dispose();
            Refused(ErrorCode.Stale, game.AddDeathmatch, () => game.AddHooks(new Dash()), () => level.Spawns(),
                () => builder.Build(), () => server.Update(0), () => client.Reload(), () => view.Hash(),
                () => client.View.Entities().GetEnumerator(), () => new Client(game, level));
        }

        public static void BadDeclarationsLeaveTheGameAsItWas()
        {
            using (var game = Deathmatch())
            {
                ulong before = game.Fingerprint();
                Refused(ErrorCode.Argument, () => game.AddHooks(null), () => game.AddModel(null),
                    () => game.AddHitbox("mine", null), () => game.SetLoadout(null), () => game.DependOn(null),
                    () => game.AddInput(default(Field<bool>)), () => game.AddInput(new Field<string>("A.b")),
                    () => game.AddCommand("cut\0short"), () => game.AddCommand("half \ud800"),
                    () => game.AddKind("mine", (KindBase)9), () => game.AddKind("mine", KindBase.Plain, -1),
                    () => game.AddModel(Model.Sphere(double.NaN, 1)), () => game.Set("profile.mass", double.NaN));
                Refused(ErrorCode.Order, game.AddDeathmatch,
                    () => game.AddMessageField("Buy", new Field<int>("price")));
                Refused(ErrorCode.File, () => game.SetWeapons("guns.toml", "[pistol"), () => Level.Load("absent.map"));
                Same(before, game.Fingerprint());
            }
        }

        public static void BadCallsBetweenFramesChangeNothing() => ChangesNothing(null, match =>
        {
            Server server = match.Server;
            Client client = match.Clients[0];
            foreach (double bad in NotFinite)
                Refused(ErrorCode.Argument, () => server.Update(bad), () => client.Update(bad, new Controls()),
                    () => client.Update(9, new Controls { Forward = 1, Right = bad }),
                    () => client.Fire(new Aim(bad, 0)), () => client.SetInput(Fields.Aim, new Aim(0, bad)),
                    () => server.View.Cast(new Query { Radius = bad }, out Contact contact));
            Refused(ErrorCode.Argument, () => client.HandlePacket(9, null, 0), () => client.HandlePacket(9, Buffer, -1),
                () => server.HandlePacket(9, First, Buffer, Buffer.Length + 1), () => server.Send("A", null),
                () => client.PollPacket(9, new byte[8], out int length),
                () => server.View.Get(First, new Field<double>("Player.team")));
            Refused(ErrorCode.Order, () => server.Update(0), () => server.Verify(), () => server.Join());
            Refused(ErrorCode.Unknown, () => client.Send("Buy"), () => server.View.Pose(Entity.None));
            Refused(ErrorCode.Network, () => client.HandlePacket(9, Buffer, 0));
        });

        public static void BadCallsInAHookChangeNothing()
        {
            var last = default(Turn);
            int calls = 0;
            ChangesNothing(new AtEndOfTick(turn =>
            {
                if (!turn.IsServer || turn.View.Tick % 16 != 8) return;
                var it = turn.View.Character(First);
                foreach (double bad in NotFinite)
                    Refused(ErrorCode.Argument, () => turn.Set(it, Fields.Health, bad), () => turn.Damage(it, bad),
                        () => turn.Teleport(it, new Vec3(0, bad, 0)), () => turn.Respawn(it, new Vec3(), bad),
                        () => turn.Fire(it, "rifle", new Vec3(), new Aim(bad, 0)));
                Refused(ErrorCode.Order, () => turn.Reveal(it, false));
                Refused(ErrorCode.Stale, () => last.Despawn(it),
                    () => Task.Factory.StartNew(() => turn.Despawn(it), TaskCreationOptions.LongRunning)
                        .GetAwaiter().GetResult());
                last = turn;
                calls++;
            }), match => Refused(ErrorCode.Stale, () => last.View.Hash()));
            Holds(calls > 1, "the hook ran");
        }

        public static void HookCannotCallOrDisposeItsOwnServer()
        {
            Server own = null;
            int calls = 0;
            ChangesNothing(new AtEndOfTick(turn =>
            {
                if (own == null || !turn.IsServer || calls++ > 0) return;
                Refused(ErrorCode.Busy, () => own.Update(99), own.Dispose, () => own.View.Hash());
            }), match => own = match.Server);
            Holds(calls > 0, "the hook ran");
        }

        static void ChangesNothing(Hooks hooks, Action<LocalMatch> meddle) =>
            Same(HashAfter(null, match => { }), HashAfter(hooks, meddle));

        static ulong HashAfter(Hooks hooks, Action<LocalMatch> meddle)
        {
            using (var match = Start(Deathmatch(hooks)))
            {
                match.Idle(1);
                meddle(match);
                match.Idle(0.5);
                return match.Server.View.Hash();
            }
        }
    }
}
