using System;

namespace Fairshot
{
    /// <summary>Why a call was refused. It has changed nothing, unless its code says otherwise.</summary>
    public sealed class FairshotException : Exception
    {
        internal FairshotException(ErrorCode code, string message) : base(message) { Code = code; }

        /// <summary>The kind of error.</summary>
        public ErrorCode Code { get; }
    }

    /// <summary>The kinds of <see cref="FairshotException"/>.</summary>
    public enum ErrorCode
    {
        /// <summary>A value is null, of the wrong type, not finite or out of range.</summary>
        Argument = -1,
        /// <summary>There is no entity, kind, field, weapon or message of that name or number.</summary>
        Unknown = -2,
        /// <summary>An object is null or disposed, or a turn's hook has returned.</summary>
        Stale = -3,
        /// <summary>The call is not allowed now, or not in this hook.</summary>
        Order = -4,
        /// <summary>A level or a weapon table was refused.</summary>
        File = -5,
        /// <summary>A packet, token or socket was refused.</summary>
        Network = -6,
        /// <summary>A replay differed from the real tick. That tick has run, and no later one is verified.</summary>
        Mismatch = -7,
        /// <summary>The object is in another call: on another thread, or the one that runs this hook.</summary>
        Busy = -8,
        /// <summary>A fault in Fairshot. The object that it happened in can now only be disposed.</summary>
        Panic = -9,
    }
}
