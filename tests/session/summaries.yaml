# The last lines that real runners printed for small projects, without colours, folders or links.
- run: pytest -q
  passed: true
  output: |2
    .                                                                        [100%]
    1 passed in 0.01s
- run: pytest -q
  passed: false
  output: |2
    F                                                                        [100%]
    =========================== short test summary info ============================
    FAILED test_cart.py::Cart::test_adds - NameError: name 'total' is not defined
    1 failed in 0.01s
- run: python -m unittest
  passed: true
  output: |2
    .
    ----------------------------------------------------------------------
    Ran 1 test in 0.000s

    OK
- run: python -m unittest
  passed: false
  output: |2
      File "/shop/test_cart.py", line 7, in test_adds
        assert total
               ^^^^^
    NameError: name 'total' is not defined

    ----------------------------------------------------------------------
    Ran 1 test in 0.001s

    FAILED (errors=1)
- run: ruff check
  passed: true
  output: |2
    All checks passed!
- run: ruff check
  passed: false
  output: |2
    test_cart.py:7:16: F821 Undefined name `total`
    Found 1 error.
- run: mypy .
  passed: true
  output: |2
    Success: no issues found in 1 source file
- run: mypy .
  passed: false
  output: |2
    test_cart.py:7: error: Name "total" is not defined  [name-defined]
    Found 1 error in 1 file (checked 1 source file)
- run: npx jest
  passed: true
  output: |2
    PASS t/a.test.js
      ✓ adds (3 ms)

    Test Suites: 1 passed, 1 total
    Tests:       1 passed, 1 total
    Snapshots:   0 total
    Time:        0.412 s
    Ran all test suites matching t/a.
- run: npx jest
  passed: false
  output: |2
          3 |

          at Object.<anonymous> (t/a.test.js:2:22)

    Test Suites: 1 failed, 1 total
    Tests:       1 failed, 1 passed, 2 total
    Snapshots:   0 total
    Time:        0.667 s, estimated 1 s
    Ran all test suites matching t/a.
- run: npx vitest run
  passed: true
  output: |2
     RUN  v4.1.12 /shop

     ✓ t/a.test.js (1 test) 3ms

     Test Files  1 passed (1)
          Tests  1 passed (1)
       Start at  10:56:02
       Duration  397ms (transform 55ms, setup 0ms, import 66ms, tests 3ms, environment 0ms)
- run: npx vitest run
  passed: false
  output: |2
          3|

    ⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[1/1]⎯


     Test Files  1 failed (1)
          Tests  1 failed | 1 passed (2)
       Start at  10:56:07
       Duration  616ms (transform 20ms, setup 0ms, import 28ms, tests 6ms, environment 0ms)
- run: npx mocha
  passed: true
  output: |2
      ✔ adds

      1 passing (4ms)
- run: npx mocha
  passed: false
  output: |2
      ✔ adds
      1) sums

      1 passing (5ms)
      1 failing

      1) sums:
         Error: no
          at Context.<anonymous> (t/a.test.js:2:22)
- run: node --test
  passed: true
  output: |2
    1..1
    # tests 1
    # suites 0
    # pass 1
    # fail 0
    # cancelled 0
    # skipped 0
    # todo 0
    # duration_ms 3877.78504
- run: node --test
  passed: false
  output: |2
    1..1
    # tests 1
    # suites 0
    # pass 0
    # fail 1
    # cancelled 0
    # skipped 0
    # todo 0
    # duration_ms 3872.122963
- run: npx tsc --noEmit
  passed: false
  output: |2
    a.ts(1,5): error TS2322: Type 'string' is not assignable to type 'number'.
- run: npx eslint .
  passed: false
  output: |2
    /shop/t/a.test.js
      1:1  error  'it' is not defined  no-undef
      2:1  error  'it' is not defined  no-undef
      3:1  error  'it' is not defined  no-undef

    ✖ 3 problems (3 errors, 0 warnings)
- run: go test ./...
  passed: true
  output: |2
    ok  	shop/cart	0.010s
    ok  	shop/tax	0.004s
- run: go test ./...
  passed: false
  output: |2
    --- FAIL: TestB (0.00s)
        a_test.go:4: no
    FAIL
    FAIL	shop/cart	0.017s
    ok  	shop/tax	(cached)
    FAIL
- run: go test ./...
  passed: null
  output: |2
    ok  	shop/cart	0.018s [no tests to run]
    ok  	shop/tax	0.015s [no tests to run]
- run: go build ./...
  passed: false
  output: |2
    # shop/tax
    tax/a.go:2:9: undefined: b
- run: cargo test
  passed: true
  output: |2
    test tests::it_works ... ok

    test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.07s

       Doc-tests shop

    running 0 tests

    test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
- run: cargo test
  passed: false
  output: |2
    note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.


    failures:
        tests::it_works

    test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 1.89s

    error: test failed, to rerun pass `--lib`
- run: cargo build
  passed: true
  output: |2
        Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.33s
- run: cargo build
  passed: false
  output: |2
       Compiling shop v0.1.0 (/shop)
    error[E0425]: cannot find value `x` in this scope
      --> src/lib.rs:15:16
       |
    15 | pub fn f()->u8{x}
       |                ^ not found in this scope

    For more information about this error, try `rustc --explain E0425`.
    error: could not compile `shop` (lib) due to 1 previous error
- run: cargo clippy
  passed: true
  output: |2
        Checking shop v0.1.0 (/shop)
        Finished `dev` profile [unoptimized + debuginfo] target(s) in 2.68s
- run: dotnet build
  passed: true
  output: |2
      Determining projects to restore...
      Restored /shop/Shop.csproj (in 355 ms).
      Shop -> /shop/bin/Debug/net10.0/Shop.dll

    Build succeeded.
        0 Warning(s)
        0 Error(s)

    Time Elapsed 00:00:21.11
- run: dotnet build
  passed: false
  output: |2
    /shop/B.cs(1,19): error CS0103: The name 'b' does not exist in the current context [/shop/Shop.csproj]

    Build FAILED.

    /shop/B.cs(1,19): error CS0103: The name 'b' does not exist in the current context [/shop/Shop.csproj]
        0 Warning(s)
        1 Error(s)

    Time Elapsed 00:00:27.39
- run: ./mvnw -B verify
  passed: true
  output: |2
    [INFO] -----------------------------< shop:shop >------------------------------
    [INFO] Building shop 1
    [INFO] --------------------------------[ jar ]---------------------------------
    [INFO] ------------------------------------------------------------------------
    [INFO] BUILD SUCCESS
    [INFO] ------------------------------------------------------------------------
    [INFO] Total time:  0.246 s
    [INFO] Finished at: 2026-12-25T11:01:30Z
    [INFO] ------------------------------------------------------------------------
- run: ./mvnw -B verify
  passed: false
  output: |2
    [INFO] --------------------------------[ jar ]---------------------------------
    [INFO]
    [INFO] --- maven-resources-plugin:2.6:resources (default-resources) @ shop ---
    [INFO] ------------------------------------------------------------------------
    [INFO] BUILD FAILURE
    [INFO] ------------------------------------------------------------------------
    [INFO] Total time:  5.852 s
    [INFO] Finished at: 2026-12-25T10:54:56Z
    [INFO] ------------------------------------------------------------------------
    [ERROR]
    [ERROR] To see the full stack trace of the errors, re-run Maven with the -e switch.
    [ERROR] Re-run Maven using the -X switch to enable full debug logging.
    [ERROR]
    [ERROR] For more information about the errors and possible solutions, please read the following articles:
- run: ./gradlew build
  passed: true
  output: |2
    Daemon will be stopped at the end of the build
    > Task :compileJava

    BUILD SUCCESSFUL in 8s
    1 actionable task: 1 executed
- run: ./gradlew build
  passed: false
  output: |2
        location: class Cart
      1 error

    * Try:
    > Check your code and dependencies to fix the compilation error(s)
    > Run with --scan to get full insights from a Build Scan (powered by Develocity).

    BUILD FAILED in 11s
    1 actionable task: 1 executed
- run: javac Cart.java
  passed: false
  output: |2
    src/main/java/Cart.java:1: error: cannot find symbol
    class Cart { int a = b; }
                         ^
      symbol:   variable b
      location: class Cart
    1 error
- run: gcc a.c
  passed: false
  output: |2
    a.c: In function ‘main’:
    a.c:1:19: error: ‘x’ undeclared (first use in this function)
        1 | int main(){return x;}
          |                   ^
    a.c:1:19: note: each undeclared identifier is reported only once for each function it appears in
- run: make
  passed: false
  output: |2
    false
    make: *** [Makefile:2: all] Error 1
