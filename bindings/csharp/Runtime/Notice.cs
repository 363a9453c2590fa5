using System;

namespace Fairshot
{
    /// <summary>An event, or other news.</summary>
    public sealed unsafe class Notice
    {
        readonly NamedValue[] values;

        internal Notice(FsNotice lent)
        {
            Name = lent.Name.ToString();
            Status = lent.Status;
            Source = lent.Source;
            Tick = lent.Tick;
            Text = Interop.Decode(lent.Text);
            values = new NamedValue[(int)lent.ValueCount];
            for (int i = 0; i < values.Length; i++) values[i] = lent.Values[i];
        }

        /// <summary>Such as "Fired", "Impact", "Killed" or one of the game's events.</summary>
        public string Name { get; }

        /// <summary>How sure it is.</summary>
        public Status Status { get; }

        /// <summary>The entity that it came from, or none.</summary>
        public Entity Source { get; }

        /// <summary>The tick of the command behind it, or else its own. With the source, this names a shot.</summary>
        public uint Tick { get; }

        /// <summary>Words for people, which may be empty.</summary>
        public string Text { get; }

        internal static FsNotice Blank => new FsNotice { Size = (UIntPtr)sizeof(FsNotice) };

        /// <summary>One of its fields.</summary>
        public T Get<T>(Field<T> field)
        {
            string wanted = field.Name.ToString();
            foreach (var it in values)
                if (it.Name.ToString() == wanted) return Conversions.Read<T>(it.Value);
            throw new FairshotException(ErrorCode.Unknown, $"{Name} has no field \"{wanted}\"");
        }
    }
}
