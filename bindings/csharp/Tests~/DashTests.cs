using System;
using System.Collections.Generic;
using System.Linq;
using Fairshot.Samples;
using static Fairshot.Tests.Rig;

namespace Fairshot.Tests
{
    static class DashTests
    {
        public static void DashVerifiesAndIsNeverCorrectedAt200Ms()
        {
            using (var match = RunAlone(new Dash(), verify: true))
            {
                Same(0, match.Clients[0].Corrections);
                var dashes = new List<Notice>();
                while (match.Clients[0].PollNotice(out Notice notice))
                    if (notice.Name == "Dashed") dashes.Add(notice);
                var expected = string.Join(" ", Enumerable.Repeat("Predicted Confirmed", 4));
                Same(expected, string.Join(" ", dashes.Select(it => it.Status)));
                Same(24, dashes[0].Get(Dash.Speed));
            }
        }

        public static void DashThatKeepsACounterFailsVerification()
        {
            var error = Throws<FairshotException>(() => RunAlone(new CountingDash(), verify: true));
            Same(ErrorCode.Mismatch, error.Code);
            Holds(error.Message.Contains("when replayed from tick"), error.Message + " names the replay");
        }

        public static void DashOnTheServerAloneIsCorrected()
        {
            using (var match = RunAlone(new UnpredictedDash(), verify: false))
                Holds(match.Clients[0].Corrections >= 4, "each dash is corrected");
        }

        public static void WarmDashAllocatesNothing()
        {
            var dash = new WeighedDash();
            RunAlone(dash, verify: false).Dispose();
            Holds(dash.Bytes > 0, "what the first calls allocate is seen");
            dash.Bytes = 0;
            RunAlone(dash, verify: false).Dispose();
            Same(0, dash.Bytes);
        }

        static LocalMatch RunAlone(Dash dash, bool verify)
        {
            var game = Deathmatch(dash);
            Dash.Declare(game);
            var match = Start(game, 1);
            if (verify) match.Server.Verify();
            match.Play(8, it => ScriptedMatch.Run(it, it.Clients[0]));
            return match;
        }

        sealed class CountingDash : Dash
        {
            int calls;

            public override void OnBeforeMovement(Turn turn)
            {
                if (++calls % 7 == 0) base.OnBeforeMovement(turn);
            }
        }

        sealed class UnpredictedDash : Dash
        {
            public override void OnBeforeMovement(Turn turn)
            {
                if (turn.IsServer) base.OnBeforeMovement(turn);
            }
        }

        /// <summary>Counts from its first hook of a tick to its last, so the way into a hook is counted too.</summary>
        sealed class WeighedDash : Dash
        {
            public long Bytes;
            byte[] madeOnce;

            public override void OnBeforeMovement(Turn turn)
            {
                Bytes -= GC.GetAllocatedBytesForCurrentThread();
                madeOnce = madeOnce ?? new byte[8];
                base.OnBeforeMovement(turn);
            }

            public override void OnEndTick(Turn turn) => Bytes += GC.GetAllocatedBytesForCurrentThread();
        }
    }
}
