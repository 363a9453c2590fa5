using System;

namespace Fairshot
{
    /// <summary>Something that the library holds until it is disposed. It serves one call at a time.</summary>
    public abstract class NativeObject : IDisposable
    {
        internal Handle Handle;

        internal NativeObject() { }

        /// <summary>Frees what was never disposed.</summary>
        ~NativeObject() { Destroy(); }

        /// <summary>Frees it. From one of its own hooks, this throws and frees nothing.</summary>
        public void Dispose()
        {
            int result = Destroy();
            if (result != (int)ErrorCode.Stale) Check(result);
            GC.SuppressFinalize(this);
        }

        internal abstract int Destroy();

        /// <summary>As <see cref="Interop.Check"/>, and keeps the finalizer from running during the call.</summary>
        internal bool Check(int result)
        {
            GC.KeepAlive(this);
            return Interop.Check(result);
        }

        /// <summary>The same for the creation of a server or a client.</summary>
        internal void Check(int result, Game game, Level level)
        {
            GC.KeepAlive(game);
            GC.KeepAlive(level);
            Check(result);
        }

        internal static Handle Of(NativeObject it) => it == null ? default(Handle) : it.Handle;
    }
}
