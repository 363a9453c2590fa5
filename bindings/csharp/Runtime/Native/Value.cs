using System;

namespace Fairshot
{
    internal struct Value
    {
        public FsValueType Type;
        public FsValueData As;

        public FsValueData Expect(FsValueType type)
        {
            if (Type != type) throw Interop.BadArgument($"the field holds a value of type {Type}, not {type}");
            return As;
        }
    }

    /// <summary>How a T crosses as a value, with no boxing. All is null for a type that cannot.</summary>
    internal static class Conversion<T>
    {
        public static FieldType Holds;
        public static Func<Value, T> Read;
        public static Func<T, Value> Write;
    }

    internal static class Conversions
    {
        static Conversions()
        {
            Add(FieldType.Flag, it => it.Expect(FsValueType.Flag).Flag != 0,
                it => new Value { Type = FsValueType.Flag, As = { Flag = Interop.Byte(it) } });
            Add(FieldType.Real, it => it.Expect(FsValueType.Real).Real,
                it => new Value { Type = FsValueType.Real, As = { Real = it } });
            Add(FieldType.Vector, it => it.Expect(FsValueType.Vector).Vector,
                it => new Value { Type = FsValueType.Vector, As = { Vector = it } });
            Add(FieldType.Rotation, it => it.Expect(FsValueType.Rotation).Rotation,
                it => new Value { Type = FsValueType.Rotation, As = { Rotation = it } });
            Add(FieldType.Aim, it => it.Expect(FsValueType.Aim).Aim,
                it => new Value { Type = FsValueType.Aim, As = { Aim = it } });
            Add(FieldType.Entity, it => new Entity((uint)Whole(it)), it => Integer(it.Id));
            Add(FieldType.Integer, it => (int)Whole(it), it => Integer(it));
            Add(FieldType.Integer, it => (Zone)Whole(it), it => Integer((int)it));
            Add(FieldType.Integer, it => (Struck)Whole(it), it => Integer((int)it));
            Add(FieldType.Integer, it => (Reason)Whole(it), it => Integer((int)it));
            Add(FieldType.Integer, it => (Tier)Whole(it), it => Integer((int)it));
            Add(FieldType.Integer, it => (Cause)Whole(it), it => Integer((int)it));
            Add(FieldType.Integer, it => (Response)Whole(it), it => Integer((int)it));
        }

        public static T Read<T>(Value value) => Supported(Conversion<T>.Read)(value);

        public static Value Write<T>(T value) => Supported(Conversion<T>.Write)(value);

        public static FieldType Holds<T>()
        {
            Supported(Conversion<T>.Read);
            return Conversion<T>.Holds;
        }

        static T Supported<T>(T conversion) where T : class
        {
            if (conversion != null) return conversion;
            throw Interop.BadArgument("a field holds a bool, int, double, Vec3, Quat, Aim, Entity or Fairshot enum");
        }

        static void Add<T>(FieldType holds, Func<Value, T> read, Func<T, Value> write)
        {
            Conversion<T>.Holds = holds;
            Conversion<T>.Read = read;
            Conversion<T>.Write = write;
        }

        static long Whole(Value value) => value.Expect(FsValueType.Integer).Integer;

        static Value Integer(long number) => new Value { Type = FsValueType.Integer, As = { Integer = number } };
    }
}
