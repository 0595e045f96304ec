# Any base will do that has g++, make and python3 (3.8 or later), or apt to install them with.
ARG BASE
FROM $BASE
USER root
RUN if ! { command -v g++ && command -v make && command -v python3; } > /dev/null; then \
        apt-get update \
        && apt-get install --yes --no-install-recommends g++ make python3 \
        && rm -rf /var/lib/apt/lists/*; \
    fi
# Under /usr, so that one volume can hold all that a build reads (see docker/volume.py).
COPY runtime /usr/share/grader/runtime
RUN make -s -j2 -C /usr/share/grader/runtime
COPY runner /usr/share/grader/runner
RUN python3 -m compileall -q /usr/share/grader/runner \
    && mkdir -p /opt && ln -s /usr/share/grader /opt/grader
# The header cache takes this mode. Without the sticky bit, each of its writers can clear out what is old.
RUN mkdir -p /var/cache/grader && chmod 00777 /var/cache/grader
