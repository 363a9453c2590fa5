using System;
using System.Runtime.InteropServices;

namespace Fairshot
{
    /// <summary>The functions of fairshot.h. Every argument is blittable, so none is marshalled.</summary>
    internal static unsafe class Native
    {
        const string Library = "fairshot_c";
        const CallingConvention Cdecl = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* fs_error_message();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double fs_sin(double x);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double fs_cos(double x);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double fs_tan(double x);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double fs_asin(double x);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double fs_acos(double x);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double fs_atan2(double y, double x);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double fs_exp(double x);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double fs_log(double x);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double fs_pow(double x, double y);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Vec3 fs_aim_direction(Aim aim);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Aim fs_aim_along(Vec3 direction);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Quat fs_quat_from_axis_angle(Vec3 axis, double radians);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Quat fs_quat_multiply(Quat second, Quat first);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Quat fs_quat_inverse(Quat rotation);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Vec3 fs_quat_rotate(Quat rotation, Vec3 vector);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_level_load(byte[] path, out Handle level);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_level_from_bytes(byte[] name, byte* bytes, UIntPtr length, out Handle level);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_level_arena(out Handle level);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_level_destroy(Handle level);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_level_spawns(
            Handle level, [Out] Spawn[] spawns, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_level_material(Handle level, Name name, out uint material);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_builder_create(out Handle builder);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_builder_destroy(Handle builder);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_builder_set_surface(Handle builder, uint layers, Name material);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_builder_add_box(Handle builder, Vec3 centre, Vec3 halfExtents, Quat rotation);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_builder_add_hull(Handle builder, Vec3[] points, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_builder_add_mesh(
            Handle builder, Vec3[] vertices, UIntPtr vertexCount, uint[] indices, UIntPtr indexCount);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_builder_add_terrain(
            Handle builder, Vec3 corner, Vec3 size, ushort[] heights, UIntPtr count, UIntPtr columns);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_builder_add_spawn(Handle builder, Vec3 feet, double yaw);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_builder_build(Handle builder, out Handle level);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_create(out Handle game);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_destroy(Handle game);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_set(Handle game, Name name, Value value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_set_weapons(Handle game, byte[] name, byte[] toml);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_add_deathmatch(Handle game);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_set_loadout(Handle game, Name[] weapons, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_add_kind(Handle game, Name name, KindBase @base, uint limit);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_add_field(Handle game, Name kind, ref FsFieldDef def);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_add_input(Handle game, ref FsFieldDef def);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_add_event(Handle game, Name name, Audience audience);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_add_command(Handle game, Name name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_add_message_field(Handle game, ref FsFieldDef def);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_add_hooks(Handle game, ref FsHooks hooks);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_depend_on(Handle game, byte[] text);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_fingerprint(Handle game, out ulong fingerprint);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_add_model(Handle game, ref FsModelDef def, out uint model);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_game_add_hitbox(Handle game, Name kind, ref FsHitboxDef def);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_server_create(Handle game, Handle level, uint seats, out Handle server);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_server_listen(
            Handle game, Handle level, uint seats, byte[] address, byte[] key, out Handle server);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_server_destroy(Handle server);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_server_port(Handle server, out ushort port);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_server_verify(Handle server, uint depth);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_server_update(Handle server, double now, out uint ticks);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_server_send(Handle server, Name command, NamedValue* values, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_server_join(Handle server, out Entity player);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_server_leave(Handle server, Entity player);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_server_handle_packet(
            Handle server, double now, Entity player, byte* bytes, UIntPtr length);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_server_poll_packet(
            Handle server, out Entity player, byte* bytes, UIntPtr capacity, out UIntPtr length);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_create(Handle game, Handle level, out Handle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_connect(Handle game, Handle level, byte[] token, out Handle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_connect_open(
            Handle game, Handle level, byte[] address, ulong user, byte[] name, out Handle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_destroy(Handle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_update(Handle client, double now, ref FsControls controls);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_set_input(Handle client, Name field, Value value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_fire(Handle client, Aim aim, out uint tick);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_draw_weapon(Handle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_reload(Handle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_switch_weapon(Handle client, Name weapon);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_send(
            Handle client, Name command, NamedValue* values, UIntPtr count, Aim* aim, out uint tick);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_player(Handle client, out Entity player);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_viewpoint(Handle client, out Entity entity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_corrections(Handle client, out ulong count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_projectiles(
            Handle client, [Out] Projectile[] projectiles, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_handle_packet(Handle client, double now, byte* bytes, UIntPtr length);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_poll_packet(
            Handle client, double now, byte* bytes, UIntPtr capacity, out UIntPtr length);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_server_poll_notice(Handle server, ref FsNotice notice);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_client_poll_notice(Handle client, ref FsNotice notice);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Handle fs_server_view(Handle server);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Handle fs_client_view(Handle client);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Handle fs_turn_view(Handle turn);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_view_tick(Handle view, out uint tick);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_view_hash(Handle view, out ulong hash);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_view_entities(
            Handle view, Name kind, [Out] Entity[] entities, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_view_kind(Handle view, Entity entity, out Name name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_view_owner(Handle view, Entity entity, out Entity player);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_view_get(Handle view, Entity entity, Name field, out Value value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_view_time_left(Handle view, Entity entity, Name field, out double seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_view_pose(Handle view, Entity entity, out WorldPose pose);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_view_eye(Handle view, Entity entity, out Vec3 eye);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_view_held_weapon(Handle view, Entity entity, out HeldWeapon held);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_view_weapon_name(Handle view, uint weapon, out Name name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_view_cast(Handle view, ref FsQuery query, ref FsContact contact);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_argument(Handle turn, Name name, out Value value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_set_argument(Handle turn, Name name, Value value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_command(Handle turn, out Name name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_input(Handle turn, Entity player, Name field, out Value value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_is_server(Handle turn, out byte answer);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_is_certain(Handle turn, Entity entity, out byte answer);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_roll(Handle turn, Entity entity, uint ordinal, out double number);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_cast_as_seen(Handle turn, ref FsQuery query, ref FsContact contact);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_set(Handle turn, Entity entity, Name field, Value value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_start_timer(Handle turn, Entity entity, Name field, double seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_emit(
            Handle turn, Entity source, Name name, NamedValue* values, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_spawn(Handle turn, Name kind, Entity cause, out Entity entity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_place(
            Handle turn, Name kind, uint model, Vec3 at, Quat rotation, out Entity entity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_despawn(Handle turn, Entity entity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_attach(Handle turn, Entity entity, Entity parent);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_teleport(Handle turn, Entity entity, Vec3 to, double yaw);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_respawn(Handle turn, Entity entity, Vec3 feet, double yaw);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_arm(Handle turn, Entity entity, Name[] weapons, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_fire(Handle turn, Entity shooter, Name weapon, Vec3 from, Aim aim);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_blast(Handle turn, Entity attacker, Name weapon, Vec3 centre);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_damage(
            Handle turn, Entity target, double amount, Entity attacker, ushort code);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_impulse(Handle turn, Entity body, Vec3 impulse, Vec3 at);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_move_and_slide(Handle turn, Vec3 velocity, out Vec3 remaining);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_release_motor(Handle turn);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fs_turn_reveal(Handle turn, Entity entity, byte shown);
    }
}
