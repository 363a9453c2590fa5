using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using AOT;

namespace Fairshot
{
    /// <summary>
    /// How the library calls <see cref="Hooks"/>. IL2CPP can only hand out static methods, so there is one for each
    /// hook, and the user pointer leads back to the object.
    /// </summary>
    internal static unsafe class Callbacks
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void Hook(Handle turn, IntPtr user);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void Releaser(IntPtr user);

        // A pointer to a delegate is good only while the delegate lives.
        static readonly Dictionary<Delegate, IntPtr> Pointers = new Dictionary<Delegate, IntPtr>();

        /// <summary>The caller must have the library release the result, or else do so itself.</summary>
        public static FsHooks Bind(Hooks hooks) => new FsHooks
        {
            Size = (UIntPtr)sizeof(FsHooks),
            Release = Pointer<Releaser>(Release),
            Started = IfOverridden(new Action<Turn>(hooks.OnStarted), Started),
            Left = IfOverridden(new Action<Turn, Entity>(hooks.OnLeft), Left),
            Joined = IfOverridden(new Action<Turn, Entity>(hooks.OnJoined), Joined),
            ServerCommand = IfOverridden(new Action<Turn, Command>(hooks.OnServerCommand), ServerCommand),
            Command = IfOverridden(new Action<Turn, Command>(hooks.OnCommand), Command),
            BeforeMovement = IfOverridden(new Action<Turn>(hooks.OnBeforeMovement), BeforeMovement),
            Motor = IfOverridden(new Action<Turn, Motor>(hooks.OnMotor), Motor),
            AfterMovement = IfOverridden(new Action<Turn>(hooks.OnAfterMovement), AfterMovement),
            EndTick = IfOverridden(new Action<Turn>(hooks.OnEndTick), EndTick),
            Hit = IfOverridden(new Action<Turn, Hit>(hooks.OnHit), Hit),
            Wall = IfOverridden(new Action<Turn, Wall>(hooks.OnWall), Wall),
            BeforeDamage = IfOverridden(new Action<Turn, Damage>(hooks.OnBeforeDamage), BeforeDamage),
            Damaged = IfOverridden(new Action<Turn, Damage>(hooks.OnDamaged), Damaged),
            Interest = IfOverridden(new Action<Turn, Entity>(hooks.OnInterest), Interest),
            User = GCHandle.ToIntPtr(GCHandle.Alloc(hooks)),
        };

        [MonoPInvokeCallback(typeof(Releaser))]
        public static void Release(IntPtr user) => GCHandle.FromIntPtr(user).Free();

        // A hook that a game does not have then costs no call into managed code.
        static IntPtr IfOverridden(Delegate method, Hook callback) =>
            method.Method.DeclaringType == typeof(Hooks) ? IntPtr.Zero : Pointer(callback);

        static IntPtr Pointer<T>(T callback) where T : class
        {
            lock (Pointers)
            {
                var key = callback as Delegate;
                if (!Pointers.ContainsKey(key)) Pointers[key] = Marshal.GetFunctionPointerForDelegate(callback);
                return Pointers[key];
            }
        }

        // No exception may unwind through the library. The first is kept until the call that ran the hooks returns,
        // and is hidden from the calls that later hooks make meanwhile.
        static void Run(Handle turn, IntPtr user, Action<Hooks, Turn> hook)
        {
            var first = Interop.Thrown;
            Interop.Thrown = null;
            try { hook((Hooks)GCHandle.FromIntPtr(user).Target, new Turn(turn)); }
            catch (Exception thrown) { first = first ?? thrown; }
            Interop.Thrown = first;
        }

        [MonoPInvokeCallback(typeof(Hook))]
        static void Started(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnStarted(turn));

        [MonoPInvokeCallback(typeof(Hook))]
        static void Left(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnLeft(turn, turn.Argument(Arguments.Player)));

        [MonoPInvokeCallback(typeof(Hook))]
        static void Joined(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnJoined(turn, turn.Argument(Arguments.Player)));

        [MonoPInvokeCallback(typeof(Hook))]
        static void ServerCommand(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnServerCommand(turn, new Command(turn)));

        [MonoPInvokeCallback(typeof(Hook))]
        static void Command(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnCommand(turn, new Command(turn)));

        [MonoPInvokeCallback(typeof(Hook))]
        static void BeforeMovement(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnBeforeMovement(turn));

        [MonoPInvokeCallback(typeof(Hook))]
        static void Motor(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnMotor(turn, new Motor(turn)));

        [MonoPInvokeCallback(typeof(Hook))]
        static void AfterMovement(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnAfterMovement(turn));

        [MonoPInvokeCallback(typeof(Hook))]
        static void EndTick(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnEndTick(turn));

        [MonoPInvokeCallback(typeof(Hook))]
        static void Hit(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnHit(turn, new Hit(turn)));

        [MonoPInvokeCallback(typeof(Hook))]
        static void Wall(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnWall(turn, new Wall(turn)));

        [MonoPInvokeCallback(typeof(Hook))]
        static void BeforeDamage(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnBeforeDamage(turn, new Damage(turn)));

        [MonoPInvokeCallback(typeof(Hook))]
        static void Damaged(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnDamaged(turn, new Damage(turn)));

        [MonoPInvokeCallback(typeof(Hook))]
        static void Interest(Handle handle, IntPtr user) =>
            Run(handle, user, (hooks, turn) => hooks.OnInterest(turn, turn.Argument(Arguments.Player)));
    }
}

#if !UNITY_5_3_OR_NEWER
namespace AOT
{
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
}
#endif
