namespace Fairshot
{
    /// <summary>
    /// A field by name, such as "Dash.charges", to keep in a static. That of an event or a command has no part in
    /// front. T is bool, int, double, Vec3, Quat, Aim, Entity or one of Fairshot's enums.
    /// </summary>
    public struct Field<T>
    {
        internal readonly Name Name;

        /// <summary>The field with this name.</summary>
        public Field(string name) { Name = name; }

        /// <summary>The field with a value, for an event or a command.</summary>
        public NamedValue Is(T value) => new NamedValue(Name, Conversions.Write(value));
    }

    /// <summary>A cooldown or a fuse, which costs no bytes while it runs.</summary>
    public struct TimerField
    {
        internal readonly Name Name;

        /// <summary>The timer with this name.</summary>
        public TimerField(string name) { Name = name; }
    }

    /// <summary>What <see cref="Field{T}.Is"/> makes.</summary>
    public struct NamedValue
    {
        internal readonly Name Name;
        internal readonly Value Value;

        internal NamedValue(Name name, Value value) { Name = name; Value = value; }
    }

    /// <summary>How a field is stored and sent. What is left out has its default.</summary>
    public struct FieldOptions
    {
        /// <summary>Position for a Vec3, Angle for a double or Player for an Entity, if it is one.</summary>
        public FieldType? Type;

        /// <summary>Who is sent it.</summary>
        public Audience Audience;

        /// <summary>The least of an int, a double or each part of a vector.</summary>
        public double Min;

        /// <summary>The most. If both are 0, the range is the type's own.</summary>
        public double Max;

        /// <summary>The grid of a double or a vector. The default is 1/1024.</summary>
        public double Step;

        /// <summary>Whether it is drawn and rewound smoothly between snapshots.</summary>
        public bool Interpolate;

        internal unsafe FsFieldDef Describe(Name name, FieldType natural) => new FsFieldDef
        {
            Size = (System.UIntPtr)sizeof(FsFieldDef), Name = name, Type = Type ?? natural, Audience = Audience,
            Min = Min, Max = Max, Step = Step, Interpolate = Interop.Byte(Interpolate),
        };
    }

    /// <summary>The built-in fields that most games read. Any other can be named as it is in Rust.</summary>
    public static class Fields
    {
        /// <summary>Of a player: the character that they steer.</summary>
        public static readonly Field<Entity> Viewpoint = new Field<Entity>("Player.viewpoint");

        /// <summary>Of a player. 0 is no team.</summary>
        public static readonly Field<int> Team = new Field<int>("Player.team");

        /// <summary>Of a player in the deathmatch.</summary>
        public static readonly Field<int> Frags = new Field<int>("Score.frags");

        /// <summary>Of a character in the deathmatch.</summary>
        public static readonly Field<double> Health = new Field<double>("Vitals.health");

        /// <summary>Of a character.</summary>
        public static readonly Field<bool> Alive = new Field<bool>("Character.alive");

        /// <summary>Of a character, in metres a second.</summary>
        public static readonly Field<Vec3> Velocity = new Field<Vec3>("Character.velocity");

        /// <summary>Of a character: where it looks.</summary>
        public static readonly Field<Aim> Aim = new Field<Aim>("Controls.aim");

        /// <summary>Of a character: 0 to walk, or any other number to have the motor hook move it.</summary>
        public static readonly Field<int> Motor = new Field<int>("Character.motor");
    }
}
