using System;
using System.Runtime.ExceptionServices;
using System.Text;

namespace Fairshot
{
    /// <summary>Results, text and arrays, to and from the library.</summary>
    internal static unsafe class Interop
    {
        static readonly Encoding Utf8 = new UTF8Encoding(false, true);

        /// <summary>What a hook threw during the call that this thread is in.</summary>
        [ThreadStatic] public static Exception Thrown;

        /// <summary>Throws if a call or one of its hooks failed. False if it had nothing to give.</summary>
        public static bool Check(int result)
        {
            var thrown = Thrown;
            if (thrown != null)
            {
                Thrown = null;
                ExceptionDispatchInfo.Capture(thrown).Throw();
            }
            if (result < 0) throw new FairshotException((ErrorCode)result, Decode(Native.fs_error_message()));
            return result == 0;
        }

        public static Exception BadArgument(string message) => new FairshotException(ErrorCode.Argument, message);

        public static byte[] Encode(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw BadArgument("text must not hold a zero");
            try { return Utf8.GetBytes(text + '\0'); }
            catch (EncoderFallbackException error) { throw BadArgument(error.Message); }
        }

        public static string Decode(byte* text)
        {
            int length = 0;
            while (text[length] != 0) length++;
            return Utf8.GetString(text, length);
        }

        public static byte Byte(bool flag) => flag ? (byte)1 : (byte)0;

        public static T NotNull<T>(T argument, string name) where T : class
        {
            if (argument == null) throw BadArgument(name + " is null");
            return argument;
        }

        public static UIntPtr Length(Array array, string name) => (UIntPtr)NotNull(array, name).Length;

        public static uint Unsigned(int number, string name)
        {
            if (number < 0) throw BadArgument($"{name} is {number}; it must not be negative");
            return (uint)number;
        }

        /// <summary>Checks that a buffer has as many bytes as the library is told.</summary>
        public static UIntPtr Prefix(byte[] bytes, int length)
        {
            if (Unsigned(length, nameof(length)) > NotNull(bytes, nameof(bytes)).Length)
                throw BadArgument($"length is {length}, but there are {bytes.Length} bytes");
            return (UIntPtr)length;
        }
    }
}
