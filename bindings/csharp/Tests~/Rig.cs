using System;
using Fairshot.Samples;

namespace Fairshot.Tests
{
    static class Rig
    {
        public static readonly Entity First = new Entity(1), Second = new Entity(2);

        /// <summary>From the first spawn towards the second.</summary>
        public static readonly Aim East = new Aim(-Math.PI / 2, 0);

        public static Game Deathmatch(Hooks hooks = null)
        {
            var game = new Game();
            game.AddDeathmatch();
            game.Set("deathmatch.home_spawns", true);
            if (hooks != null) game.AddHooks(hooks);
            return game;
        }

        /// <summary>Disposes the game.</summary>
        public static LocalMatch Start(Game game, int players = 2, Level level = null)
        {
            using (game)
            using (var played = level ?? ScriptedMatch.MakeLevel())
                return new LocalMatch(game, played, players);
        }

        public static void Idle(this LocalMatch match, double seconds) =>
            match.Play(seconds, it => it.Clients.ForEach(client => client.Update(it.Now, new Controls { Aim = East })));

        public static Entity Character(this View view, Entity player) => view.Get(player, Fields.Viewpoint);

        public static double Health(this View view, Entity player) => view.Get(view.Character(player), Fields.Health);

        public static void Same<T>(T expected, T actual)
        {
            if (!Equals(expected, actual)) throw new Exception($"expected {expected}, but found {actual}");
        }

        public static void Near(double expected, double actual) =>
            Holds(Math.Abs(expected - actual) < 0.002, $"{actual} is near {expected}");

        public static void Holds(bool condition, string claim)
        {
            if (!condition) throw new Exception("it is false that " + claim);
        }

        public static T Throws<T>(Action call) where T : Exception
        {
            try { call(); }
            catch (T thrown) { return thrown; }
            throw new Exception("nothing was thrown");
        }

        public static void Refused(ErrorCode code, params Action[] calls)
        {
            foreach (var call in calls) Same(code, Throws<FairshotException>(call).Code);
        }
    }

    sealed class AtEndOfTick : Hooks
    {
        readonly Action<Turn> run;

        public AtEndOfTick(Action<Turn> run) { this.run = run; }

        public override void OnEndTick(Turn turn) => run(turn);
    }
}
