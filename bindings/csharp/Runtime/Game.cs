using static Fairshot.Interop;

namespace Fairshot
{
    /// <summary>All that a server and its clients must agree on, apart from the level. Each takes a copy.</summary>
    public sealed class Game : NativeObject
    {
        /// <summary>A game with the default settings and the preset weapons.</summary>
        public Game() { Check(Native.fs_game_create(out Handle)); }

        /// <summary>
        /// Changes a setting, such as "tick_rate", "wind", "profile.walk_speed" or "deathmatch.teams". Its range is
        /// checked when a server or a client is created.
        /// </summary>
        public void Set<T>(Name setting, T value) =>
            Check(Native.fs_game_set(Handle, setting, Conversions.Write(value)));

        /// <summary>Replaces the weapons with those in the text of a TOML file. The name appears in errors.</summary>
        public void SetWeapons(string name, string toml) =>
            Check(Native.fs_game_set_weapons(Handle, Encode(name), Encode(toml)));

        /// <summary>Adds health, death, respawns and score, and the kind "character".</summary>
        public void AddDeathmatch() => Check(Native.fs_game_add_deathmatch(Handle));

        /// <summary>Names what everyone carries in the deathmatch. Otherwise it is the first eight weapons.</summary>
        public void SetLoadout(params Name[] weapons) =>
            Check(Native.fs_game_set_loadout(Handle, weapons, Length(weapons, nameof(weapons))));

        /// <summary>Adds a kind of entity, of which so many may exist at once, or 1,024 if the limit is 0.</summary>
        public void AddKind(Name name, KindBase basis, int limit = 0) =>
            Check(Native.fs_game_add_kind(Handle, name, basis, Unsigned(limit, nameof(limit))));

        /// <summary>Fixes a hitbox to a kind of the game's own. On a character, it replaces the human ones.</summary>
        public void AddHitbox(Name kind, Hitbox hitbox) => Check(NotNull(hitbox, nameof(hitbox)).AddTo(Handle, kind));

        /// <summary>Adds a model, and gives its number for <see cref="Turn.Place"/>.</summary>
        public int AddModel(Model model)
        {
            Check(NotNull(model, nameof(model)).AddTo(Handle, out uint number));
            return (int)number;
        }

        /// <summary>Adds a field to a kind: the game's own, "character", "player", "match" or "mover".</summary>
        public void AddField<T>(Name kind, Field<T> field, FieldOptions options = default(FieldOptions))
        {
            var def = options.Describe(field.Name, Conversions.Holds<T>());
            Check(Native.fs_game_add_field(Handle, kind, ref def));
        }

        /// <summary>The same for a timer.</summary>
        public void AddField(Name kind, TimerField timer, Audience audience = Audience.All)
        {
            var def = new FieldOptions { Audience = audience }.Describe(timer.Name, FieldType.Timer);
            Check(Native.fs_game_add_field(Handle, kind, ref def));
        }

        /// <summary>Adds a field to what each player sends on every tick.</summary>
        public void AddInput<T>(Field<T> field, FieldOptions options = default(FieldOptions))
        {
            var def = options.Describe(field.Name, Conversions.Holds<T>());
            Check(Native.fs_game_add_input(Handle, ref def));
        }

        /// <summary>Adds an event, which hooks emit and players hear of once.</summary>
        public void AddEvent(Name name, Audience audience = Audience.All) =>
            Check(Native.fs_game_add_event(Handle, name, audience));

        /// <summary>Adds a command, which a client or the server sends and a hook handles once, in order.</summary>
        public void AddCommand(Name name) => Check(Native.fs_game_add_command(Handle, name));

        /// <summary>Adds a field to an event or a command.</summary>
        public void AddMessageField<T>(Name message, Field<T> field, FieldOptions options = default(FieldOptions))
        {
            var def = options.Describe($"{message}.{field.Name}", Conversions.Holds<T>());
            Check(Native.fs_game_add_message_field(Handle, ref def));
        }

        /// <summary>
        /// Adds hooks, which run after those added before. They are held until the game and all of its servers and
        /// clients are disposed.
        /// </summary>
        public void AddHooks(Hooks hooks)
        {
            var bound = Callbacks.Bind(NotNull(hooks, nameof(hooks)));
            int result = Native.fs_game_add_hooks(Handle, ref bound);
            if (result < 0) Callbacks.Release(bound.User);
            Check(result);
        }

        /// <summary>Adds text to the fingerprint, such as the version of the hooks' code.</summary>
        public void DependOn(string text) => Check(Native.fs_game_depend_on(Handle, Encode(text)));

        /// <summary>
        /// Checks the settings and limits, and gives a hash of all but the hooks' code. Over UDP, a server refuses a
        /// client with another.
        /// </summary>
        public ulong Fingerprint()
        {
            Check(Native.fs_game_fingerprint(Handle, out ulong fingerprint));
            return fingerprint;
        }

        internal override int Destroy() => Native.fs_game_destroy(Handle);
    }
}
