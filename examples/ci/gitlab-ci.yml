# Triage in four shards for GitLab CI; include it from .gitlab-ci.yml.
#
# It expects an image with amdgpu-reduce in TRIAGE_IMAGE, the failing inputs in crashes/, and the
# accepted failures in ci/known.json. Start that file as {"failures": []}, and accept a night's
# failures by copying its summary.json there. The pipeline is red only for a failure that is not in
# it. Runners share no folder, so the shards' folders meet as artifacts in the last job.
triage-shard:
  image: $TRIAGE_IMAGE
  parallel: 4
  script:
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
    - triage-shard
  script:
    - amdgpu-reduce triage crashes -o triage --known ci/known.json --time-limit 300
  artifacts:
    when: always
    paths:
      - triage/
    reports:
      junit: triage/junit.xml
