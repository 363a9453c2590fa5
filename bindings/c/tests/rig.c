#include "rig.h"

enum { FRAME_RATE = 64 };

static int checks;

void check(bool holds, const char *text, const char *file, int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, text, fs_error_message());
    exit(EXIT_FAILURE);
  }
  checks++;
}

FsGame deathmatch(void) {
  FsGame game;
  OK(fs_game_create(&game));
  OK(fs_game_add_deathmatch(game));
  OK(fs_game_set(game, "deathmatch.home_spawns", fs_flag(true)));
  return game;
}

FsBuilder yard(void) {
  FsBuilder builder;
  OK(fs_builder_create(&builder));
  OK(fs_builder_add_box(builder, VEC(0, -0.5, 0), VEC(64, 0.5, 64), UPRIGHT));
  OK(fs_builder_add_spawn(builder, VEC(-4, 0, 0), 0));
  OK(fs_builder_add_spawn(builder, VEC(4, 0, 0), 0));
  return builder;
}

FsLevel build(FsBuilder builder) {
  FsLevel level;
  OK(fs_builder_build(builder, &level));
  OK(fs_builder_destroy(builder));
  return level;
}

Rig start(FsGame game, FsLevel level) {
  Rig rig = {.frame = 0};
  FsEntity player;
  OK(fs_server_create(game, level, 2, &rig.server));
  for (int seat = 0; seat < 2; seat++) {
    OK(fs_server_join(rig.server, &player));
    OK(fs_client_create(game, level, &rig.clients[seat]));
  }
  OK(fs_game_destroy(game));
  OK(fs_level_destroy(level));
  play(&rig, FRAME_RATE);
  return rig;
}

double now(const Rig *rig) { return (double)rig->frame / FRAME_RATE; }

void play(Rig *rig, int frames) {
  uint8_t bytes[FS_MAX_PACKET];
  size_t length;
  FsEntity player;
  while (frames-- > 0) {
    rig->frame++;
    OK(fs_server_update(rig->server, now(rig), NULL));
    while (fs_server_poll_packet(rig->server, &player, bytes, sizeof bytes, &length) == FS_OK)
      OK(fs_client_handle_packet(rig->clients[player - 1], now(rig), bytes, length));
    for (player = 1; player <= 2; player++) {
      FsClient client = rig->clients[player - 1];
      OK(fs_client_update(client, now(rig), &FS_INIT(FsControls, .aim = EAST)));
      if (fs_client_poll_packet(client, now(rig), bytes, sizeof bytes, &length) == FS_OK)
        OK(fs_server_handle_packet(rig->server, now(rig), player, bytes, length));
    }
  }
}

uint64_t finish(Rig *rig) {
  uint64_t hash;
  OK(fs_view_hash(fs_server_view(rig->server), &hash));
  OK(fs_server_destroy(rig->server));
  OK(fs_client_destroy(rig->clients[0]));
  OK(fs_client_destroy(rig->clients[1]));
  return hash;
}

FsValue get(FsView view, FsEntity entity, const char *field) {
  FsValue value;
  OK(fs_view_get(view, entity, field, &value));
  return value;
}

FsValue argument(FsTurn turn, const char *name) {
  FsValue value;
  OK(fs_turn_argument(turn, name, &value));
  return value;
}

FsEntity character(FsView view, FsEntity player) {
  return (FsEntity)get(view, player, "Player.viewpoint").as.integer;
}

int main(void) {
  test_bad_handles();
  test_bad_arguments();
  test_bad_order();
  test_levels_and_maths();
  test_matches();
  printf("%d checks passed\n", checks);
  return EXIT_SUCCESS;
}
