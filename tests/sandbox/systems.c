// Does what systems courses ask for, and prints the name of each thing that fails.
// It makes everything exclusively and removes nothing, so it fails if an earlier run left a trace.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <grp.h>
#include <mqueue.h>
#include <netdb.h>
#include <pthread.h>
#include <pwd.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(name, truth) ((truth) ? 0 : puts(name))
#define NEW (O_CREAT | O_EXCL | O_RDWR)
#define NEW_KEY (IPC_CREAT | IPC_EXCL | 0600)

static int same(const char *one, const char *other) { return one && other && !strcmp(one, other); }

static void has_a_user(void) {
    struct passwd *user = getpwuid(getuid());
    EXPECT("user", user && same(user->pw_name, getenv("USER")));
    EXPECT("group", getgrgid(getgid()));
    EXPECT("LOGNAME", same(getenv("LOGNAME"), getenv("USER")));
    EXPECT("HOME", user && same(user->pw_dir, getenv("HOME")) && user->pw_dir[0] == '/');
    EXPECT("by name", (user = getpwnam(getenv("USER"))) && user->pw_uid == getuid());
    EXPECT("login", access("/proc/self/loginuid", F_OK) || same(getlogin(), getenv("USER")));
    EXPECT("in HOME", openat(open(getenv("HOME"), O_RDONLY), ".history", NEW, 0600) >= 0);
}

static void has_objects(void) {
    EXPECT("sem_open", sem_open("/grader-test", NEW, 0600, 1) != SEM_FAILED);
    EXPECT("shm_open", !ftruncate(shm_open("/grader-test", NEW, 0600), 4096));
    EXPECT("mq_open", mq_open("/grader-test", NEW, 0600, NULL) >= 0);
    EXPECT("shmget", shmat(shmget(0x67726164, 4096, NEW_KEY), NULL, 0) != (void *)-1);
    EXPECT("semget", semget(0x67726164, 2, NEW_KEY) >= 0);
    EXPECT("msgget", msgget(0x67726164, NEW_KEY) >= 0);
    EXPECT("mkfifo", !mkfifo("/tmp/grader-test-fifo", 0600));
}

// The server's end closes first, which ordinarily keeps its port taken for a minute.
static int talks(int type, struct sockaddr *to, socklen_t size) {
    int server = socket(to->sa_family, type, 0), client = socket(to->sa_family, type, 0);
    char got = 0;
    if (bind(server, to, size) || (type == SOCK_STREAM && listen(server, 1))) return 0;
    if (connect(client, to, size) || write(client, "x", 1) != 1) return 0;
    if (type == SOCK_STREAM) server = accept(server, NULL, NULL);
    return read(server, &got, 1) == 1 && !close(server) && !close(client);
}

static int talks_at(const char *host, const char *port, int type) {
    struct addrinfo wanted, *found;
    memset(&wanted, 0, sizeof wanted);
    wanted.ai_socktype = type;
    if (getaddrinfo(host, port, &wanted, &found)) return 0;
    int talked = talks(type, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return talked;
}

static void has_sockets(void) {
    struct sockaddr_un path = {AF_UNIX, "/tmp/grader-test-socket"};
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    EXPECT("unix", talks(SOCK_STREAM, (struct sockaddr *)&path, sizeof path));
    EXPECT("tcp", talks_at("localhost", "8080", SOCK_STREAM));
    EXPECT("udp", talks_at(same(host, "sandbox") ? host : "localhost", "8080", SOCK_DGRAM));
}

static int gate[2];

static void *wait_at_gate(void *nothing) {
    char byte;
    return read(gate[0], &byte, 1) ? NULL : nothing;
}

// The children share 8 MiB, which would pass the limit on memory if each were charged for it.
static void has_hundreds(void) {
    static char shared[8 << 20];
    pthread_t threads[200];
    int children = 0, started = 0;
    memset(shared, 1, sizeof shared);
    fflush(stdout);
    EXPECT("pipe", !pipe(gate));
    for (pid_t child; children < 200 && (child = fork()) >= 0; children++)
        if (!child) close(gate[1]), wait_at_gate(NULL), _exit(0);
    while (started < 200 && !pthread_create(threads + started, NULL, wait_at_gate, NULL)) started++;
    EXPECT("hundreds", children + started == 400);
    usleep(250000);
    close(gate[1]);
    while (started--) pthread_join(threads[started], NULL);
    while (wait(NULL) > 0) continue;
}

int main(void) {
    has_a_user();
    has_objects();
    has_sockets();
    has_hundreds();
    puts("done");
}
