# A nightly triage for GitHub Actions; copy it to .github/workflows/triage.yml.
#
# It expects the failing inputs in crashes/, amdgpu-reduce's source in tools/amdgpu-reduce, and the
# accepted failures in ci/known.json. Start that file as {"failures": []}, and accept a night's
# failures by copying its summary.json there. The job is red only for a failure that is not in it.
name: Triage

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  triage:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true

      - name: Install amdgpu-reduce
        working-directory: tools/amdgpu-reduce
        run: |
          sudo apt-get update
          sudo apt-get install -y automake libjansson-dev llvm-19-dev zlib1g-dev
          autoreconf -i
          ./configure LLVM_CONFIG=llvm-config-19
          make -j"$(nproc)"
          sudo make install

      - name: Triage
        run: amdgpu-reduce triage crashes -o triage --known ci/known.json --time-limit 300 --github

      - name: Keep the reports
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: triage
          path: triage
