using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;

namespace Fairshot
{
    /// <summary>
    /// The name of a kind, weapon, message or setting. A string converts to one by a look-up, and is encoded only the
    /// first time. The copy is never freed, so do not make names of what players type.
    /// </summary>
    public unsafe struct Name
    {
        static readonly ConcurrentDictionary<string, IntPtr> Encoded = new ConcurrentDictionary<string, IntPtr>();
        static readonly ConcurrentDictionary<long, string> Decoded = new ConcurrentDictionary<long, string>();

        readonly IntPtr text;

        Name(IntPtr text) { this.text = text; }

        /// <summary>The name with this text.</summary>
        public static implicit operator Name(string text) =>
            new Name(text == null ? IntPtr.Zero : Encoded.GetOrAdd(text, it => Copy(Interop.Encode(it))));

        /// <summary>Its text.</summary>
        public override string ToString() =>
            text == IntPtr.Zero ? "" : Decoded.GetOrAdd((long)text, it => Interop.Decode((byte*)it));

        static IntPtr Copy(byte[] bytes)
        {
            var copy = Marshal.AllocHGlobal(bytes.Length);
            Marshal.Copy(bytes, 0, copy, bytes.Length);
            return copy;
        }
    }
}
