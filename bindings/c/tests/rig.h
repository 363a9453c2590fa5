// What the tests share: checks, and a server with two clients on a link with no delay.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fairshot.h"

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == FS_OK)
#define NONE(call) CHECK((call) == FS_NONE)
#define FAILS(code, call) CHECK((call) == FS_ERROR_##code)
#define SAYS(words) CHECK(strstr(fs_error_message(), words) != NULL)
#define NEAR(a, b) CHECK(fabs((a) - (b)) < 0.002)
#define FIELD(called, holding) &FS_INIT(FsFieldDef, .name = called, .type = FS_FIELD_##holding)
#define VEC(x, y, z) ((FsVec3){x, y, z})

static const FsVec3 ORIGIN = {0, 0, 0}, ONE = {1, 1, 1};
static const FsQuat UPRIGHT = {0, 0, 0, 1};
// From the first spawn towards the second.
static const FsAim EAST = {-1.5707963, 0};

typedef struct {
  FsServer server;
  FsClient clients[2];
  int frame;
} Rig;

void check(bool holds, const char *text, const char *file, int line);

FsGame deathmatch(void);
// A floor with spawns at x = -4 and 4.
FsBuilder yard(void);
// Destroys the builder.
FsLevel build(FsBuilder builder);

// Destroys the game and the level, and plays for a second.
Rig start(FsGame game, FsLevel level);
void play(Rig *rig, int frames);
double now(const Rig *rig);
// Destroys the rig, and gives its last hash.
uint64_t finish(Rig *rig);

FsValue get(FsView view, FsEntity entity, const char *field);
FsValue argument(FsTurn turn, const char *name);
FsEntity character(FsView view, FsEntity player);

void test_bad_handles(void);
void test_bad_arguments(void);
void test_bad_order(void);
void test_levels_and_maths(void);
void test_matches(void);
