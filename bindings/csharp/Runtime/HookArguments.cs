namespace Fairshot
{
    /// <summary>A command that is being handled.</summary>
    public struct Command
    {
        readonly Turn turn;

        internal Command(Turn turn) { this.turn = turn; }

        /// <summary>The name of its type.</summary>
        public string Name => turn.CommandName;

        /// <summary>Who sent it, if it is a client's.</summary>
        public Entity Player => turn.Argument(Arguments.Player);

        /// <summary>Where an aimed one is from.</summary>
        public Vec3 Eye => turn.Argument(Arguments.Eye);

        /// <summary>Where an aimed one points.</summary>
        public Aim Aim => turn.Argument(Arguments.Aim);

        /// <summary>One of its fields.</summary>
        public T Get<T>(Field<T> field) => turn.Argument(field);

        /// <summary>Casts in the world as the player saw it when they aimed.</summary>
        public bool Cast(Query query, out Contact contact) => turn.CastAsSeen(query, out contact);
    }

    /// <summary>A character that the game moves for this tick.</summary>
    public struct Motor
    {
        readonly Turn turn;

        internal Motor(Turn turn) { this.turn = turn; }

        /// <summary>The character.</summary>
        public Entity Entity => turn.Argument(Arguments.Entity);

        /// <summary>What its motor was set to.</summary>
        public int Number => turn.Argument(Arguments.Number);

        /// <summary>Where it is.</summary>
        public Vec3 Feet => turn.Argument(Arguments.Feet);

        /// <summary>In metres a second.</summary>
        public Vec3 Velocity => turn.Argument(Arguments.Velocity);

        /// <summary>Whether it stands on something.</summary>
        public bool Grounded => turn.Argument(Arguments.Grounded);

        /// <summary>Where it looks.</summary>
        public Aim Aim => turn.Argument(Arguments.Aim);

        /// <summary>How it is steered, from -1 to 1.</summary>
        public double Forward => turn.Argument(Arguments.Forward);

        /// <summary>The same, sideways.</summary>
        public double Right => turn.Argument(Arguments.Right);

        /// <summary>Moves for one tick, sliding along what is in the way. Gives what is left of the velocity.</summary>
        public Vec3 MoveAndSlide(Vec3 velocity) => turn.MoveAndSlide(velocity);

        /// <summary>Hands the character back to the built-in walk.</summary>
        public void Release() => turn.ReleaseMotor();
    }

    /// <summary>A shot at a hitbox or a prop.</summary>
    public struct Hit
    {
        readonly Turn turn;

        internal Hit(Turn turn) { this.turn = turn; }

        /// <summary>What it meets.</summary>
        public Entity Target => turn.Argument(Arguments.Target);

        /// <summary>Which of the target's hitboxes.</summary>
        public int Hitbox => turn.Argument(Arguments.Hitbox);

        /// <summary>That hitbox's zone.</summary>
        public Zone Zone => turn.Argument(Arguments.Zone);

        /// <summary>What it does to the target.</summary>
        public double Damage
        {
            get { return turn.Argument(Arguments.Damage); }
            set { turn.SetArgument(Arguments.Damage, value); }
        }

        /// <summary>Who fired.</summary>
        public Entity Shooter => turn.Argument(Arguments.Shooter);

        /// <summary>Its place in the table.</summary>
        public int Weapon => turn.Argument(Arguments.Weapon);

        /// <summary>Where.</summary>
        public Vec3 Point => turn.Argument(Arguments.Point);

        /// <summary>Out of the surface.</summary>
        public Vec3 Normal => turn.Argument(Arguments.Normal);

        /// <summary>The way that the shot is going.</summary>
        public Vec3 Direction => turn.Argument(Arguments.Direction);

        /// <summary>The share of its damage that the shot goes on with.</summary>
        public double Strength
        {
            get { return turn.Argument(Arguments.Strength); }
            set { turn.SetArgument(Arguments.Strength, value); }
        }

        /// <summary>Decides what the shot does here.</summary>
        public void Respond(Response response) => turn.SetArgument(Arguments.Response, response);

        /// <summary>Has the shot strike, and go on in another direction.</summary>
        public void Deflect(Vec3 direction) => turn.SetArgument(Arguments.Deflection, direction);
    }

    /// <summary>A shot at one layer of a wall.</summary>
    public struct Wall
    {
        readonly Turn turn;

        internal Wall(Turn turn) { this.turn = turn; }

        /// <summary>As <see cref="Level.Material"/> numbers it.</summary>
        public int Material => turn.Argument(Arguments.Material);

        /// <summary>Along the shot, in metres.</summary>
        public double Thickness => turn.Argument(Arguments.Thickness);

        /// <summary>Who fired.</summary>
        public Entity Shooter => turn.Argument(Arguments.Shooter);

        /// <summary>Its place in the table.</summary>
        public int Weapon => turn.Argument(Arguments.Weapon);

        /// <summary>Where.</summary>
        public Vec3 Point => turn.Argument(Arguments.Point);

        /// <summary>Out of the surface.</summary>
        public Vec3 Normal => turn.Argument(Arguments.Normal);

        /// <summary>The way that the shot is going.</summary>
        public Vec3 Direction => turn.Argument(Arguments.Direction);

        /// <summary>The share of its damage that the shot goes on with.</summary>
        public double Strength
        {
            get { return turn.Argument(Arguments.Strength); }
            set { turn.SetArgument(Arguments.Strength, value); }
        }

        /// <summary>Decides what the shot does here.</summary>
        public void Respond(Response response) => turn.SetArgument(Arguments.Response, response);

        /// <summary>Has the shot strike, and go on in another direction.</summary>
        public void Deflect(Vec3 direction) => turn.SetArgument(Arguments.Deflection, direction);
    }

    /// <summary>Harm of any cause.</summary>
    public struct Damage
    {
        readonly Turn turn;

        internal Damage(Turn turn) { this.turn = turn; }

        /// <summary>What is hurt.</summary>
        public Entity Target => turn.Argument(Arguments.Target);

        /// <summary>Who is to blame, or none.</summary>
        public Entity Attacker => turn.Argument(Arguments.Attacker);

        /// <summary>How much. Only <see cref="Hooks.OnBeforeDamage"/> can set it.</summary>
        public double Amount
        {
            get { return turn.Argument(Arguments.Amount); }
            set { turn.SetArgument(Arguments.Amount, value); }
        }

        /// <summary>What did it.</summary>
        public Cause Cause => turn.Argument(Arguments.Cause);

        /// <summary>Of a shot or a blast.</summary>
        public int Weapon => turn.Argument(Arguments.Weapon);

        /// <summary>Of a shot.</summary>
        public Zone Zone => turn.Argument(Arguments.Zone);

        /// <summary>What was given to <see cref="Turn.Damage"/>.</summary>
        public int Code => turn.Argument(Arguments.Code);
    }

    internal static class Arguments
    {
        public static readonly Field<Aim> Aim = new Field<Aim>("aim");
        public static readonly Field<double> Amount = new Field<double>("amount");
        public static readonly Field<Entity> Attacker = new Field<Entity>("attacker");
        public static readonly Field<Cause> Cause = new Field<Cause>("cause");
        public static readonly Field<int> Code = new Field<int>("code");
        public static readonly Field<double> Damage = new Field<double>("damage");
        public static readonly Field<Vec3> Deflection = new Field<Vec3>("response");
        public static readonly Field<Vec3> Direction = new Field<Vec3>("direction");
        public static readonly Field<Entity> Entity = new Field<Entity>("entity");
        public static readonly Field<Vec3> Eye = new Field<Vec3>("eye");
        public static readonly Field<Vec3> Feet = new Field<Vec3>("feet");
        public static readonly Field<double> Forward = new Field<double>("forward");
        public static readonly Field<bool> Grounded = new Field<bool>("grounded");
        public static readonly Field<int> Hitbox = new Field<int>("hitbox");
        public static readonly Field<int> Material = new Field<int>("material");
        public static readonly Field<Vec3> Normal = new Field<Vec3>("normal");
        public static readonly Field<int> Number = new Field<int>("motor");
        public static readonly Field<Entity> Player = new Field<Entity>("player");
        public static readonly Field<Vec3> Point = new Field<Vec3>("point");
        public static readonly Field<Response> Response = new Field<Response>("response");
        public static readonly Field<double> Right = new Field<double>("right");
        public static readonly Field<Entity> Shooter = new Field<Entity>("shooter");
        public static readonly Field<double> Strength = new Field<double>("strength");
        public static readonly Field<Entity> Target = new Field<Entity>("target");
        public static readonly Field<double> Thickness = new Field<double>("thickness");
        public static readonly Field<Vec3> Velocity = new Field<Vec3>("velocity");
        public static readonly Field<int> Weapon = new Field<int>("weapon");
        public static readonly Field<Zone> Zone = new Field<Zone>("zone");
    }
}
