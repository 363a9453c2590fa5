using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using Fairshot.Samples;

namespace Fairshot.Benchmark
{
    /// <summary>Times the client's frames that roll back, with and without the dash's hooks.</summary>
    static class Rollback
    {
        const int Runs = 9;

        static readonly Field<int> Surprise = new Field<int>("Surprise.tick"), Replayed = new Field<int>("replayed");

        static void Main()
        {
            Console.WriteLine("players  ticks  without, us  with, us  added, us");
            foreach (int players in new[] { 1, 16 })
            {
                // The two take turns, so that both meet the same noise.
                var runs = Enumerable.Range(0, Runs).Select(run => new[] { Time(players, false), Time(players, true) })
                    .ToList();
                double without = runs.Min(it => it[0].Microseconds), with = runs.Min(it => it[1].Microseconds);
                double ticks = runs[0][1].Ticks;
                Console.WriteLine($"{players,7} {ticks,6:F1} {without,12:F1} {with,9:F1} {with - without,10:F1}");
            }
        }

        static Cost Time(int players, bool hasDash)
        {
            using (var game = new Game())
            using (var level = ScriptedMatch.MakeLevel())
            {
                game.AddDeathmatch();
                game.AddField("player", Surprise);
                game.AddCommand("Surprise");
                game.AddHooks(new Surprising());
                Dash.Declare(game);
                if (hasDash) game.AddHooks(new Dash());
                var rollbacks = new List<Cost>();
                using (var match = new LocalMatch(game, level, players)) match.Play(8, it => PlayFrame(it, rollbacks));
                return new Cost
                {
                    Microseconds = rollbacks.Average(it => it.Microseconds), Ticks = rollbacks.Average(it => it.Ticks),
                };
            }
        }

        static void PlayFrame(LocalMatch match, List<Cost> rollbacks)
        {
            match.Server.Send("Surprise");
            long start = Stopwatch.GetTimestamp();
            ScriptedMatch.Run(match, match.Clients[0]);
            double microseconds = (Stopwatch.GetTimestamp() - start) * 1e6 / Stopwatch.Frequency;
            while (match.Clients[0].PollNotice(out Notice notice))
                if (notice.Name == "Reconciled" && match.Now > 1)
                    rollbacks.Add(new Cost { Microseconds = microseconds, Ticks = notice.Get(Replayed) });
            foreach (var other in match.Clients.Skip(1)) ScriptedMatch.Run(match, other);
        }

        struct Cost
        {
            public double Microseconds, Ticks;
        }

        /// <summary>Changes what no client can predict, so that every snapshot causes a rollback.</summary>
        sealed class Surprising : Hooks
        {
            public override void OnServerCommand(Turn turn, Command command) =>
                turn.Set(new Entity(1), Surprise, (int)turn.View.Tick);
        }
    }
}
