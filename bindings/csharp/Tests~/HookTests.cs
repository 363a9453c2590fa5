using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using static Fairshot.Tests.Rig;

namespace Fairshot.Tests
{
    static class HookTests
    {
        static readonly Field<double> Force = new Field<double>("force");

        public static void ExceptionIsThrownFromTheUpdateThatRanItsHook()
        {
            Exception fault = null;
            int laterCalls = 0;
            var game = Deathmatch(new AtEndOfTick(turn => { if (fault != null) throw fault; }));
            game.AddHooks(new AtEndOfTick(turn => laterCalls += turn.View.Tick > 0 ? 1 : 0));
            using (var match = Start(game))
            {
                match.Idle(1);
                fault = new InvalidOperationException();
                laterCalls = 0;
                uint tick = match.Server.View.Tick;
                Same(fault, Throws<Exception>(() => match.Server.Update(match.Now + 0.05)));
                Holds(fault.StackTrace.Contains("OnEndTick"), "the hook is in the stack trace");
                Holds(laterCalls > 1 && laterCalls == match.Server.View.Tick - tick, "later hooks ran as usual");
                Same(fault, Throws<Exception>(() => match.Clients[0].Update(match.Now + 0.05, new Controls())));

                fault = null;
                Holds(match.Server.Update(match.Now + 0.1) > 0, "the server plays on");
            }
        }

        public static void EveryHookIsCalledWithItsArguments()
        {
            Level level;
            using (var builder = new LevelBuilder())
            {
                builder.AddBox(new Vec3(0, -0.5, 0), new Vec3(64, 0.5, 64));
                builder.SetSurface(Layers.Solid, "glass");
                builder.AddBox(new Vec3(0, 1, 0), new Vec3(0.01, 2, 2));
                builder.AddSpawn(new Vec3(-4, 0, 0));
                builder.AddSpawn(new Vec3(4, 0, 0));
                level = builder.Build();
            }
            var witness = new Witness { Glass = level.Material("glass") };
            var game = Deathmatch(witness);
            game.AddCommand("Jab");
            game.AddMessageField("Jab", Force);
            using (var match = Start(game, 2, level))
            {
                match.Idle(1);
                match.Clients[0].Fire(East);
                match.Idle(0.5);
                Near(100 - 30 / 2, match.Server.View.Health(Second));

                match.Clients[0].SendAimed("Jab", East, Force.Is(12));
                match.Server.Send("Jab", Force.Is(5));
                match.Idle(0.5);
                Near(85 - 12, match.Server.View.Health(Second));
                Same(1, match.Clients[1].View.Entities("character").Count());
                match.Server.Leave(Second);
                match.Server.Update(match.Now + 0.1);
            }
            var all = typeof(Hooks).GetMethods().Select(it => it.Name).Where(it => it.StartsWith("On"));
            Same("", string.Join(" ", all.Except(witness.Called)));
        }

        public static void HooksAreHeldUntilTheirLastServerIsDisposed()
        {
            WeakReference hooks = null;
            Samples.LocalMatch match = null;
            // Mono scans stacks conservatively, so only threads that have ended may have seen the hooks.
            OnAnotherThread(() =>
            {
                var held = new AtEndOfTick(turn => { });
                hooks = new WeakReference(held);
                match = Start(Deathmatch(held));
            });
            GC.Collect();
            Holds(hooks.IsAlive, "the hooks are alive");
            OnAnotherThread(() => match.Idle(0.1));
            match.Dispose();
            GC.Collect();
            Holds(!hooks.IsAlive, "the hooks are collected");
        }

        static void OnAnotherThread(ThreadStart act)
        {
            var thread = new Thread(act);
            thread.Start();
            thread.Join();
        }

        sealed class Witness : Hooks
        {
            public readonly HashSet<string> Called = new HashSet<string>();
            public int Glass;

            public override void OnStarted(Turn turn) => Note();
            public override void OnBeforeMovement(Turn turn) => Note();
            public override void OnAfterMovement(Turn turn) => Note();
            public override void OnEndTick(Turn turn) => Note();
            public override void OnLeft(Turn turn, Entity player) => Note(player == Second);
            public override void OnJoined(Turn turn, Entity player) => Note(player == First || player == Second);

            public override void OnServerCommand(Turn turn, Command command)
            {
                Note(command.Get(Force) == 5);
                turn.Set(turn.View.Character(First), Fields.Motor, 3);
            }

            public override void OnCommand(Turn turn, Command command)
            {
                var pastGlass = new Query { From = command.Eye + new Vec3(5, 0, 0), Delta = command.Aim.Direction * 9 };
                Note(command.Cast(pastGlass, out Contact met) && met.Zone == Zone.Head && command.Name == "Jab");
                turn.Damage(met.Target, command.Get(Force), turn.View.Character(command.Player), 77);
            }

            public override void OnMotor(Turn turn, Motor motor)
            {
                Note(motor.Number == 3 && motor.Grounded && motor.Feet.X == -4 && motor.Velocity.Length == 0
                    && motor.Forward == 0 && motor.Right == 0);
                motor.Release();
            }

            public override void OnWall(Turn turn, Wall wall)
            {
                Note(wall.Material == Glass && wall.Thickness < 0.03 && wall.Normal.X == -1 && wall.Weapon == 0);
                wall.Strength = 1;
                wall.Respond(Response.Continue);
            }

            public override void OnHit(Turn turn, Hit hit)
            {
                Note(hit.Zone == Zone.Head && hit.Damage == 28 && hit.Direction.X > 0.99 && hit.Point.X > 3
                    && hit.Shooter != hit.Target && hit.Hitbox >= 0);
                hit.Damage = 30;
            }

            public override void OnBeforeDamage(Turn turn, Damage damage)
            {
                Note(damage.Cause == Cause.Shot ? damage.Zone == Zone.Head : damage.Code == 77);
                if (damage.Cause == Cause.Shot) damage.Amount /= 2;
            }

            public override void OnDamaged(Turn turn, Damage damage) => Note(damage.Attacker != damage.Target);

            public override void OnInterest(Turn turn, Entity player)
            {
                Note();
                if (player == Second) turn.Reveal(turn.View.Character(First), false);
            }

            void Note(bool isRight = true, [System.Runtime.CompilerServices.CallerMemberName] string hook = "")
            {
                Holds(isRight, hook + " has the right arguments");
                Called.Add(hook);
            }
        }
    }
}
