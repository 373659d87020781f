# A build, and its triage in four shards, for GitLab CI; include it from .gitlab-ci.yml.
#
# It expects an image with ROCm and amdgpu-reduce in TRIAGE_IMAGE, and the accepted failures in
# ci/known.json. Start that file as {"failures": []}, and accept a night's failures by copying its
# summary.json there. A build that fails makes the pipeline red. The triage still runs, and is red too
# only for a failure that is not accepted or could not be judged. Runners share no folder, so the folders meet as artifacts.
collect:
  image: $TRIAGE_IMAGE
  script:
    - cmake -G Ninja -B build -DCMAKE_HIP_ARCHITECTURES="gfx90a;gfx1100"
    - amdgpu-reduce collect -o crashes -- ninja -C build -k 0
  artifacts:
    when: always
    expire_in: 1 day
    paths:
      - crashes/

triage-shard:
  image: $TRIAGE_IMAGE
  needs:
    - collect
  when: always
  parallel: 4
  script:
    - mkdir -p crashes
    - amdgpu-reduce triage crashes -o triage --known ci/known.json --time-limit 300 --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" || test $? = 4
  # The last job does whatever a shard has left.
  allow_failure: true
  artifacts:
    when: always
    expire_in: 1 day
    paths:
      - triage/

triage:
  image: $TRIAGE_IMAGE
  needs:
    - collect
    - triage-shard
  when: always
  script:
    - mkdir -p crashes
    - amdgpu-reduce triage crashes -o triage --known ci/known.json --time-limit 300 --fail-on-unjudged
  artifacts:
    when: always
    paths:
      - triage/
    reports:
      junit: triage/junit.xml
