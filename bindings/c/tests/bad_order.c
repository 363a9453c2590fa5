// Calls at the wrong time, from a hook, or from another thread.

#include <pthread.h>

#include "rig.h"

typedef struct {
  Rig rig;
  FsTurn turn;
  int server_calls, client_calls, releases;
} Intruder;

static void *intrude_from_another_thread(void *user) {
  Intruder *it = user;
  CHECK(fs_error_message()[0] == '\0');
  FAILS(STALE, fs_turn_despawn(it->turn, 1));
  FAILS(BUSY, fs_server_leave(it->rig.server, 1));
  return NULL;
}

static void intrude(FsTurn turn, void *user) {
  Intruder *it = user;
  bool is_server;
  if (it->rig.server.id == 0) return;
  OK(fs_turn_is_server(turn, &is_server));
  FAILS(ORDER, fs_turn_move_and_slide(turn, ONE, NULL));
  FAILS(ORDER, fs_turn_reveal(turn, 1, false));
  FAILS(ORDER, fs_turn_set_argument(turn, "amount", fs_real(1)));
  if (is_server) {
    FAILS(BUSY, fs_server_update(it->rig.server, 99, NULL));
    FAILS(BUSY, fs_view_tick(fs_server_view(it->rig.server), &(uint32_t){0}));
    FAILS(BUSY, fs_server_destroy(it->rig.server));
    pthread_t thread;
    it->turn = turn;
    CHECK(pthread_create(&thread, NULL, intrude_from_another_thread, it) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    it->server_calls++;
  } else if (fs_client_player(it->rig.clients[0], &(FsEntity){0}) == FS_ERROR_BUSY) {
    FAILS(BUSY, fs_client_fire(it->rig.clients[0], EAST, NULL));
    FAILS(BUSY, fs_client_destroy(it->rig.clients[0]));
    it->client_calls++;
  }
}

static void release(void *user) {
  // No lock is held here.
  OK(fs_game_destroy(deathmatch()));
  ((Intruder *)user)->releases++;
}

void test_bad_order(void) {
  FsGame game;
  OK(fs_game_create(&game));
  FAILS(ORDER, fs_game_set(game, "deathmatch.teams", fs_integer(2)));
  FAILS(ORDER, fs_game_add_message_field(game, FIELD("Buy.price", INTEGER)));
  OK(fs_game_destroy(game));

  Intruder it = {.releases = 0};
  FsHooks hooks = FS_INIT(FsHooks, .user = &it, .release = release, .end_tick = intrude);
  FAILS(STALE, fs_game_add_hooks(game, &hooks));
  game = deathmatch();
  FAILS(ORDER, fs_game_add_deathmatch(game));
  OK(fs_game_add_hooks(game, &hooks));
  it.rig = start(game, build(yard()));
  Rig untouched = start(deathmatch(), build(yard()));

  FAILS(ORDER, fs_server_update(it.rig.server, 0.5, NULL));
  FAILS(ORDER, fs_client_update(it.rig.clients[0], 0.5, &FS_INIT(FsControls)));
  FAILS(ORDER, fs_server_verify(it.rig.server, 10));
  FAILS(ORDER, fs_server_join(it.rig.server, &(FsEntity){0}));
  play(&it.rig, 8);
  play(&untouched, 8);
  CHECK(it.server_calls > 0 && it.client_calls > 0 && it.releases == 0);
  CHECK(finish(&it.rig) == finish(&untouched));
  CHECK(it.releases == 1);
}
