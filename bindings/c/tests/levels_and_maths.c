#include "rig.h"

// A slab whose top is 1 m up, and one spawn on it.
static const char MAP[] =
    "{\n\"classname\" \"worldspawn\"\n{\n"
    "( -64 0 0 ) ( -64 1 0 ) ( -64 0 1 ) stone 0 0 0 1 1\n"
    "( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 ) stone 0 0 0 1 1\n"
    "( 0 -64 0 ) ( 0 -64 1 ) ( 1 -64 0 ) stone 0 0 0 1 1\n"
    "( 0 64 0 ) ( 1 64 0 ) ( 0 64 1 ) stone 0 0 0 1 1\n"
    "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) stone 0 0 0 1 1\n"
    "( 0 0 32 ) ( 0 1 32 ) ( 1 0 32 ) stone 0 0 0 1 1\n}\n}\n"
    "{\n\"classname\" \"info_player_start\"\n\"origin\" \"0 0 57\"\n}\n";

static double ground_at(FsLevel level, double x, double z) {
  FsGame game = deathmatch();
  FsServer server;
  FsContact contact = FS_INIT(FsContact);
  FsQuery down = FS_INIT(FsQuery, .from = {x, 9, z}, .delta = {0, -20, 0});
  OK(fs_server_create(game, level, 1, &server));
  OK(fs_view_cast(fs_server_view(server), &down, &contact));
  CHECK(contact.target == 0 && !contact.is_hitbox);
  NEAR(contact.distance, 9 - contact.point.y);
  OK(fs_server_destroy(server));
  OK(fs_game_destroy(game));
  return contact.point.y;
}

static void each_solid_is_where_it_was_put(void) {
  FsBuilder builder = yard();
  FsQuat on_its_side = fs_quat_from_axis_angle(VEC(0, 0, 5), 1.5707963);
  FsVec3 pyramid[] = {{19, 0, -1}, {21, 0, -1}, {21, 0, 1}, {19, 0, 1}, {20, 4, 0}};
  FsVec3 roof[] = {{29, 5, -1}, {30, 5, 2}, {31, 5, -1}};
  uint16_t slope[] = {0, 65535, 0, 65535};
  OK(fs_builder_add_box(builder, VEC(10, 0, 0), VEC(3, 1, 1), on_its_side));
  OK(fs_builder_add_hull(builder, pyramid, 5));
  OK(fs_builder_add_mesh(builder, roof, 3, (uint32_t[]){0, 1, 2}, 3));
  OK(fs_builder_add_terrain(builder, VEC(40, 0, -2), VEC(4, 8, 4), slope, 4, 2));
  OK(fs_builder_set_surface(builder, FS_LAYER_MOVEMENT | FS_LAYER_SIGHT, "hedge"));
  OK(fs_builder_add_box(builder, VEC(50, 0, 0), ONE, UPRIGHT));
  FsLevel level = build(builder);
  NEAR(ground_at(level, 10, 0), 3);
  NEAR(ground_at(level, 20.5, 0), 2);
  NEAR(ground_at(level, 30, 0), 5);
  NEAR(ground_at(level, 43, 0), 6);
  NEAR(ground_at(level, 50, 0), 0);

  FsSpawn first;
  size_t count;
  OK(fs_level_spawns(level, &first, 1, &count));
  CHECK(count == 2 && first.feet.x == -4);
  FAILS(UNKNOWN, fs_level_material(level, "glass", &(uint32_t){0}));
  OK(fs_level_destroy(level));
}

static void map_loads_from_bytes_and_from_a_file(void) {
  FsLevel level;
  OK(fs_level_from_bytes("slab.map", (const uint8_t *)MAP, sizeof MAP - 1, &level));
  NEAR(ground_at(level, 1, 1), 1);
  OK(fs_level_destroy(level));

  FILE *file = fopen("slab.map", "w");
  CHECK(file && fputs(MAP, file) >= 0 && fclose(file) == 0);
  OK(fs_level_load("slab.map", &level));
  NEAR(ground_at(level, 1, 1), 1);
  OK(fs_level_destroy(level));

  CHECK(remove("slab.map") == 0);
  FAILS(FILE, fs_level_load("slab.map", &level));
  FAILS(FILE, fs_level_from_bytes("cut.map", (const uint8_t *)MAP, 50, &level));
  SAYS("cut.map: line 4");
}

static void maths_agrees_with_the_c_library(void) {
  NEAR(fs_sin(0.7), sin(0.7));
  NEAR(fs_cos(0.7), cos(0.7));
  NEAR(fs_tan(0.7), tan(0.7));
  NEAR(fs_asin(0.3), asin(0.3));
  NEAR(fs_acos(0.3), acos(0.3));
  NEAR(fs_atan2(1, -2), atan2(1, -2));
  NEAR(fs_exp(0.7), exp(0.7));
  NEAR(fs_log(0.7), log(0.7));
  NEAR(fs_pow(2, 0.7), pow(2, 0.7));

  NEAR(fs_aim_direction(EAST).x, 1);
  NEAR(fs_aim_along(VEC(0, 3, -3)).pitch, atan(1));
  FsQuat about_x = fs_quat_from_axis_angle(VEC(1, 0, 0), 1.5707963);
  FsQuat about_y = fs_quat_from_axis_angle(VEC(0, 1, 0), 1.5707963);
  NEAR(fs_quat_rotate(fs_quat_multiply(about_y, about_x), VEC(0, 1, 0)).x, 1);
  NEAR(fs_quat_rotate(fs_quat_inverse(about_x), VEC(0, 1, 0)).z, -1);
  CHECK(isnan(fs_aim_direction((FsAim){NAN, 0}).x));
  CHECK(isnan(fs_quat_from_axis_angle(ORIGIN, 1).w));
}

void test_levels_and_maths(void) {
  each_solid_is_where_it_was_put();
  map_loads_from_bytes_and_from_a_file();
  maths_agrees_with_the_c_library();
}
