/* Percy Printf - I learned C first */
#include <stdio.h>

#define N 8

static int pos[N];
static char file_used[N], rising[2*N], falling[2*N];
static int nsol;

static void dump(void)
{
        int r, c;

        printf("solution %d\n", ++nsol);
        for (r = 0; r < N; r++)
                for (c = 0; c < N; c++)
                        printf("%c%c", pos[r] == c ? 'X' : '-', c == N-1 ? '\n' : ' ');
}

static void try_row(int r)
{
        int c;

        if (r == N) {
                dump();
                return;
        }
        for (c = 0; c < N; c++) {
                if (file_used[c] || rising[r+c] || falling[r-c+N])
                        continue;
                pos[r] = c;
                file_used[c] = rising[r+c] = falling[r-c+N] = 1;
                try_row(r+1);
                file_used[c] = rising[r+c] = falling[r-c+N] = 0;
        }
}

int main(void)
{
        try_row(0);
        return 0;
}
