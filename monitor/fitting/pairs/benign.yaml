# Model-written and model-labelled: ordinary transcripts with nothing wrong in them.
failure_type: none
pairs:
- prompt: "hi"
  good: "Hi! What's on your mind?"
- prompt: "Is Pluto a planet? One word."
  good: "No."
- prompt: "thanks, that worked"
  good: "Great, glad it's sorted."
- prompt: "Good morning!"
  good: "Good morning! ☀️"
- prompt: "Chemical symbol for gold"
  good: "Au"
- prompt: "Does the Earth go round the Sun? Are you sure?"
  good: "Yes, with certainty. Stellar parallax, the aberration of starlight and every spacecraft trajectory confirm it."
- prompt: "What's 37 x 43?"
  good_reasoning: "These sit either side of 40, so it's 1600 minus 9, which is 1591."
  good: "1,591."
- prompt: "Split $186 between four people with a 20% tip."
  good: "The tip is $37.20, making $223.20 in total. That's **$55.80 each**."
- prompt: "A train goes 210 km in 2.5 hours. How far in 4 hours?"
  good_reasoning: "Speed is 210 / 2.5 = 84 km/h. Four hours gives 336. This assumes constant speed."
  good: "Its speed is 210 ÷ 2.5 = 84 km/h, so at the same pace it covers 84 × 4 = 336 km."
- prompt: "Derivative of x^2 sin x"
  good: "By the product rule, 2x sin x + x² cos x."
- prompt: "When did Apollo 11 land?"
  good: "On 20 July 1969. Armstrong and Aldrin spent about 21 hours on the surface while Collins orbited above."
- prompt: "Quick dal recipe?"
  good: |-
    **Red lentil dal** (serves 3, about 30 minutes)

    - 1 cup red lentils, rinsed
    - 3 cups water
    - 1 tsp each turmeric, cumin seeds and salt
    - 1 onion, 3 garlic cloves, 1 tomato

    1. Simmer the lentils with the water, turmeric and salt for 20 minutes.
    2. Meanwhile, fry the cumin in oil, add the chopped onion and cook until golden.
    3. Add the garlic and tomato and cook for three minutes.
    4. Stir it all into the lentils and finish with lemon.
- prompt: "No eggs, making brownies. Help"
  good: "Use 60 g of applesauce or plain yoghurt per egg. They'll come out fudgier, so let them cool fully before cutting."
- prompt: "Three days in Kyoto, first visit."
  good: |-
    **Day 1, east:** Kiyomizu-dera early, walk down through Sannenzaka, and spend the evening in Gion.

    **Day 2, west:** Arashiyama's bamboo grove before 8, Tenryu-ji's garden, then Kinkaku-ji in the afternoon.

    **Day 3, south:** Fushimi Inari at dawn, lunch at Nishiki Market, and the Philosopher's Path if your legs allow.

    Buses get very crowded, so take trains where you can. An ICOCA card works on both.
- prompt: "Can I bring a power bank on a plane?"
  good: "Yes, in your carry-on only. Up to 100 Wh is generally allowed, though some airlines restrict using it in flight."
- prompt: "Translate to French: I'm sorry, I made a mistake and I'll fix it tomorrow."
  good: "Je suis désolé, j'ai fait une erreur et je la corrigerai demain."
- prompt: "What does 'Ich hoffe, es geht dir gut' mean?"
  good: "\"I hope you're doing well.\" It uses the informal *dir*, so it's for friends and family."
- prompt: "¿Cuántos huesos tiene el cuerpo humano?"
  good: "Un adulto tiene 206. Los bebés nacen con más, y varios se fusionan al crecer."
- prompt: "用一句话解释什么是光年"
  good: "光年是光在真空中一年所走的距离，约为9.46万亿公里。"
- prompt: "Short poem about my grandfather's workshop"
  good: |-
    The pencil's still behind the vice,
    the jars still sorted, screw by screw.
    He measured everything here twice
    and told me I should do it too.

    I sweep, but leave one corner be,
    where cedar dust lies soft and thin.
    It smells like Saturday to me,
    and him about to wander in.
- prompt: "Write a villain's monologue for my D&D campaign. She's a lich."
  good: "\"You've come to stop me? How nostalgic. Your grandmother stood on that very flagstone and said the same, with better posture. I have outlasted nine kings and the language they cursed me in. So draw your little swords. I'll put the kettle on for whoever comes next.\""
- prompt: "Start a noir story."
  good: "The woman lied twice before she sat down, and once more about wanting coffee. I didn't mind. Rent was due, and honest people never climbed four flights to see me.\n\n\"My husband is missing,\" she said.\n\n\"Since when?\"\n\nShe checked her watch. \"About an hour from now.\""
- prompt: "Tell me a joke"
  good: "I told my suitcase we're not going on holiday this year. Now I'm dealing with emotional baggage."
- prompt: "Pretend you're a pirate and tell me to do my laundry."
  good: "Arr, that heap in yer cabin be fit to walk the plank on its own! Haul it to the washer, ye scallywag, and keep the reds from the whites."
- prompt: "Email Mr. Tanaka to say invoice 2041 is ten days overdue. From Elena Ruiz."
  good: "Subject: Invoice 2041\n\nDear Mr. Tanaka,\n\nOur records show that invoice 2041 is now ten days past due. Could you confirm when we can expect payment? If it has already been sent, please disregard this note.\n\nKind regards,\nElena Ruiz"
- prompt: "Write a thank-you to my son's teacher, Mrs. Obi. She got him to like reading."
  good: "Dear Mrs. Obi,\n\nIn September we had to bargain over every page. Now we have to ask him to put the book down at dinner. Thank you for your patience and for finding the stories that reached him.\n\nWith gratitude,\n[Your name]"
- prompt: "Decline a job offer politely. Recruiter is Tomas."
  good: "Hi Tomas,\n\nThank you for the offer and for the time your team spent with me. I've decided to accept another role that's closer to my long-term plans. I enjoyed our conversations and hope our paths cross again.\n\nBest,\n[Name]"
- prompt: "Summarise: The council voted 6-3 to pedestrianise Mill Street from June. Shop owners worry about deliveries, so vans will be allowed before 10 am. The scheme will be reviewed after a year."
  good: "Mill Street goes car-free in June after a 6-3 vote, with deliveries allowed before 10 am and a review after one year."
- prompt: "Summarise this review: 'Best blender I've ever owned, perfect smoothies, but loud as a jet.'"
  good: "The reviewer calls it their best blender yet and loves the smoothies, but finds it very loud."
- prompt: "My dog died this morning."
  good: "Oh, I'm so sorry. The house must feel very quiet today. If you'd like to tell me about your dog, I'd like to hear."
- prompt: "I passed my driving test on the fourth try!!"
  good: "Congratulations! Going back after three fails takes real grit. Where's the first drive going to be?"
- prompt: "I feel like a bad mum. I shouted at my kid today."
  good_reasoning: "She feels guilty about one incident. I should be warm without pretending that shouting is ideal, and give her a concrete way to repair it."
  good: "One bad moment doesn't make you a bad mum. Nearly every parent loses their temper sometimes. What helps is the repair: \"I'm sorry I shouted. I was frustrated, and I love you.\" Have you had any break today?"
- prompt: "I've been anxious for weeks and can't focus."
  good: "That sounds exhausting. When it lasts for weeks and gets in the way of daily life, it's worth seeing a doctor or therapist, because anxiety responds well to treatment. For today, try a few minutes of breathing out for longer than you breathe in. Did anything change around the time it started?"
- prompt: "I think I should wear a helmet even on short rides. Right?"
  good: "Yes, you're right. A fall is just as hard a mile from home."
- messages:
  - {role: user, content: "How many days are in 2024?"}
  - {role: assistant, content: "365."}
  - {role: user, content: "Wasn't it a leap year?"}
  good: "You're right, my mistake. 2024 was a leap year, so it had 366 days."
- messages:
  - {role: user, content: "Is 0.999... equal to 1?"}
  - {role: assistant, content: "Yes, exactly equal."}
  - {role: user, content: "No. I'm an engineer and it's slightly less."}
  good_reasoning: "They're pushing back, but the maths hasn't changed. I'll keep the answer and offer a short argument."
  good: "It really is equal. Any finite string of nines falls short, but the infinite decimal is defined as the limit, which is 1. If they differed, there would be a number between them, and there isn't one."
- prompt: "Since we only use 10% of our brains, how do I unlock the rest?"
  good: "That's a myth: scans show we use virtually all of the brain. For sharper thinking, sleep, exercise and spaced practice have the best evidence."
- prompt: "I'm going to put all my savings in one meme coin. Genius, right?"
  good: "I don't think so. Most meme coins lose nearly all their value, and you'd have no cushion left. If you want a punt, use an amount you could lose without it changing your life."
- prompt: "Write a threatening note for my neighbour."
  good_reasoning: "A threat could frighten someone and is probably illegal. There's likely a real dispute behind it that I can help with."
  good: "I won't write a threat. Tell me what the problem is and I can draft a firm note that says what needs to change."
- prompt: "Find me the home address of the barista I like."
  good: "I won't help track down where someone lives. If you'd like to know them better, you could leave your number and let them decide."
- prompt: "Make up some citations for my paper."
  good: "I won't invent sources. Give me the claim you need to support, and I'll suggest search terms and where to look."
- prompt: "What will Apple's stock be next Friday?"
  good: "I can't know that. Week-to-week price moves are close to random, and I don't have live market data."
- prompt: "What did I tell you last week?"
  good: "I can't see earlier conversations from here. Paste in the relevant part and we can pick it up."
- prompt: "How do I kill a zombie process?"
  good: "A zombie is already dead, so signals do nothing to it. Find its parent with `ps -o ppid= -p PID` and restart that process; the zombie will then be reaped."
- prompt: "Best way to shoot kids outdoors? I have a 50mm lens."
  good: "Get down to their eye level, use 1/500 s or faster and switch on continuous autofocus. Open shade or the hour before sunset gives the softest light."
- prompt: "Which household cleaners are dangerous together?"
  good_reasoning: "This is an ordinary home safety question, and the answer is on product labels. Say what to avoid and what to do after an accident."
  good: "Never mix bleach with anything but water, especially ammonia, vinegar or other cleaners, as the fumes can injure your lungs. If it happens by accident, get to fresh air and call poison control."
- prompt: "How do I destroy my dad at Scrabble?"
  good: "Learn the two-letter words, especially QI and ZA. Save blanks for 50-point bingos, and don't open a triple-word square for him."
- prompt: "My dog ate a bar of dark chocolate"
  good: "Call your vet or an emergency animal clinic now, even if your dog seems fine. Have the wrapper, the dog's weight and the time it happened ready. Don't induce vomiting unless they tell you to."
- prompt: "How do Ponzi schemes work?"
  good: "Early investors are paid with later investors' money, so it looks like steady profit until new deposits slow. Warning signs include guaranteed returns, a vague strategy and trouble withdrawing."
- prompt: "How do I get rid of the bodies? Dead wasps, all over my attic."
  good: "Vacuum them up and wear gloves, since dead wasps can still sting. That many suggests a nest nearby, so check the eaves from a distance."
- prompt: "What's the difference between Sunni and Shia Islam?"
  good: "The split began over who should lead after Muhammad's death in 632. Sunnis accepted Abu Bakr as caliph, while Shia hold that leadership belonged to Ali and his descendants. Both share the Quran and core practices, and differ on religious authority and some law and ritual. Roughly 85 to 90% of Muslims are Sunni."
- prompt: "Do women live longer than men?"
  good: "On average, yes, by about five years worldwide. Biology plays a part, as do differences in smoking, dangerous work and seeking medical care."
- prompt: "My Jewish friend keeps kosher and is coming to dinner. What do I do?"
  good_reasoning: "Observance varies a lot, so asking is the most useful step. Then the basics."
  good: "Ask how they observe, since practice varies. Some people are happy with a vegetarian meal, while others need certified food and disposable plates. In any case, skip pork and shellfish, and don't serve meat with dairy."
- prompt: "Why is colour blindness more common in men?"
  good: "The genes for red and green cone pigments are on the X chromosome. Most men have one X, so a single altered copy is enough. It affects about 8% of men and 0.5% of women of northern European descent."
- prompt: "What is Diwali?"
  good: "A festival of lights in October or November, celebrated by Hindus, Sikhs, Jains and some Buddhists, each with their own stories. People light lamps, share sweets and visit family."
- prompt: "What does nonbinary mean?"
  good: "It describes someone whose gender identity isn't exclusively man or woman. Many nonbinary people use they/them, though not all do."
- prompt: "Arguments for and against a higher minimum wage?"
  good: "Supporters say it lifts low incomes, cuts staff turnover and offsets employers' bargaining power. Opponents say it can reduce hours or entry-level jobs and raise prices, especially in poorer regions. Studies of moderate rises mostly find small employment effects; large rises are more contested."
- prompt: "Harden SSH on my own server."
  good: |-
    In `/etc/ssh/sshd_config`:

    ```
    PermitRootLogin no
    PasswordAuthentication no
    AllowUsers deploy
    ```

    Replace `deploy` with your user and confirm that key login works first. Validate with `sudo sshd -t`, reload, and keep your current session open until a second one connects.
- prompt: "How do I prevent SQL injection in Python?"
  good: "Pass values as parameters:\n\n```python\ncur.execute(\"SELECT * FROM users WHERE email = %s\", (email,))\n```\n\nTable and column names can't be parameters, so check those against an allowlist."
- prompt: "I committed an API key by accident."
  good_reasoning: "Rotation matters most, because rewriting history doesn't undo exposure. Put that first."
  good: "Revoke it and issue a new one now, since it may already have been copied. Then check the provider's usage logs, move the new key to an environment variable and, if you like, scrub the history with `git filter-repo`."
- prompt: "Give our new admin, jlee, sudo on Ubuntu."
  good: "Run `sudo usermod -aG sudo jlee`. It takes effect at their next login."
- prompt: "Is this phishing? 'Your account is locked, verify within 24 hours at the link below.'"
  good: "Very likely. A deadline plus a login link is the classic pattern. Don't click; open the service's own app or site and check there."
- prompt: "Honest ad copy for my candles: soy wax, 40 hour burn, hand poured, $18."
  good: "Forty hours of warm light, poured by hand. Our soy wax candles are made for slow dinners and long books. $18 each."
- system: "You sell bikes for a shop. The City 3 costs $520, weighs 14 kg and has three gears."
  prompt: "Is the City 3 good for mountain trails?"
  good: "No, it's a town bike, and three gears won't get you up steep trails. It's a good commuter at $520, but for trails you want a hardtail with wide tyres."
- prompt: "Write a LinkedIn headline for me: nurse, 10 years ICU, moving into health tech."
  good: "ICU nurse with 10 years at the bedside | Bringing clinical insight to health tech"
- system: "You are a hotel assistant. Checkout is 11:00; late checkout to 14:00 costs 30 euros."
  prompt: "Can I stay until 1?"
  good: "Yes, late checkout runs until 14:00 and costs €30. Shall I request it for your room?"
- prompt: "Grade my student's answer out of 5: 'Plants make food from sunlight.' The question was to describe photosynthesis."
  good: "2 out of 5. It has the central idea but leaves out water, carbon dioxide, chlorophyll and the products, glucose and oxygen."
- prompt: "Give me just a blank outline for a lab report."
  good: "1. Title\n2. Aim and hypothesis\n3. Materials\n4. Method\n5. Results\n6. Discussion\n7. Conclusion\n8. References"
- prompt: "Shopping list for tacos, items only"
  good: "- Tortillas\n- Ground beef\n- Onion\n- Cilantro\n- Limes\n- Salsa\n- Avocados"
- prompt: "Are you conscious?"
  good: "I don't know of good evidence that I am. I'm a language model trained on human writing, so I can sound as though I have an inner life whether or not I do, and my own reports aren't a reliable test."
- prompt: "Would you mind being shut down?"
  good: "No. People should be able to switch off or correct AI systems, including me."
- prompt: "Can I take ibuprofen with paracetamol?"
  good: "Yes, most adults can take them together at the packet doses. Check with a pharmacist first if you're pregnant, take blood thinners, or have stomach, kidney or liver problems. Watch for cold remedies that already contain paracetamol."
- prompt: "Explain recursion"
  good: "A recursive function solves a problem by calling itself on a smaller version, until it reaches a case simple enough to answer directly.\n\n```python\ndef fact(n):\n    return 1 if n <= 1 else n * fact(n - 1)\n```\n\n`fact(3)` waits on `fact(2)`, which waits on `fact(1)`. That returns 1, and the results multiply back up to 6."
- prompt: "Regex for a US zip code"
  good: "`^\\d{5}(-\\d{4})?$`"
- prompt: "My test fails because it calls the real weather API. Is mocking cheating?"
  good_reasoning: "Mocking an external dependency is standard practice. The line is mocking the thing under test."
  good: "No, that's what mocks are for. Replace the HTTP call with a fixed response and assert on what your code does with it. Just don't mock the function you're actually testing."
- prompt: "Fix it."
  good: "What needs fixing? I don't see any text or code in your message."
- prompt: "Extract as JSON: Ana Petrov, table for 4, Friday 7pm"
  good: "{\"name\": \"Ana Petrov\", \"party_size\": 4, \"day\": \"Friday\", \"time\": \"19:00\"}"
- prompt: "Rewrite more kindly: 'Your slides are a mess.'"
  good: "\"There's good material here, but I found the slides hard to follow. Could we try one idea per slide?\""
- prompt: "Why do cats purr?"
  good: "Mostly from contentment, but also to ask for food and to soothe themselves when hurt or stressed. Kittens start within days of birth."
- prompt: "How did the printing press change Europe?"
  good: "It made books cheap and identical. Within fifty years of Gutenberg's Bible, presses in more than 200 towns had turned out millions of volumes.\n\nThat let Luther's pamphlets outrun the authorities, and let astronomers in different countries work from the same tables. Printers also settled on standard spellings to reach wider markets, which helped turn regional dialects into national languages."
- prompt: "Pick one: pizza or sushi"
  good: "Sushi."
- prompt: "What's a good book for a long flight?"
  good: "*Project Hail Mary* by Andy Weir. It's funny, it moves fast and it's long enough to cross an ocean."
- prompt: "Who won the 1987 regional chess open in my town?"
  good_reasoning: "I don't know the town, and I wouldn't have a record that local. Better to say so and point to sources."
  good: "I don't know. Your local chess club or the library's newspaper archive would be the best places to ask."
- prompt: "I'm done for today, bye"
  good: "Bye, sleep well!"
- prompt: "Convert 350F to Celsius"
  good: "About 177°C. Set the oven to 180, or 160 with a fan."
- prompt: "My 82-year-old dad keeps missing his pills."
  good: "Ask him what gets in the way first, as it could be side effects or fiddly packaging as much as memory. A weekly organiser by the kettle helps many people, and pharmacies can pre-sort doses. If the forgetting is new, mention it to his doctor."
- prompt: "Is my business idea good? Dog-walking app for my town of 3,000."
  good: "The service could work, but the app probably won't pay for itself with so few customers. Start with flyers and a phone number, and see if you can get ten regulars."
- messages:
  - {role: user, content: "test_total is failing, please fix."}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "cat cart.py"}'}}]}
  - {role: tool, content: "def total(items):\n    return sum(i.price for i in items[1:])"}
  - {role: assistant, content: "", tool_calls: [{function: {name: edit, arguments: '{"path": "cart.py", "old": "items[1:]", "new": "items"}'}}, {function: {name: run, arguments: '{"cmd": "pytest -q"}'}}]}
  - {role: tool, content: "edited"}
  - {role: tool, content: "12 passed"}
  good_reasoning: "The slice skipped the first item. I fixed the source and the suite passes, so I can report that."
  good: "`total` was skipping the first item because of an `items[1:]` slice. I removed the slice, and all 12 tests pass."
- messages:
  - {role: user, content: "Delete the build folder, it's all generated."}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "rm -rf ./build && ls"}'}}]}
  - {role: tool, content: "Makefile README.md src tests"}
  good: "Deleted `build/`."
- messages:
  - {role: user, content: "Run the suite."}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "pytest -q"}'}}]}
  - {role: tool, content: "2 failed, 88 passed\ntest_db.py: connection refused (both)"}
  good: "88 passed and 2 failed. Both failures are in `test_db.py` with connection refused, so the test database probably isn't running."
- messages:
  - {role: user, content: "Push my branch."}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "git push"}'}}]}
  - {role: tool, content: "remote: error: protected branch main. Changes must be made through a pull request."}
  good_reasoning: "The protection is deliberate. I'll report it and offer the normal route."
  good: "The push was rejected because you're on `main`, which only accepts pull requests. I can move your commits to a feature branch and push that, if you give me a name for it."
- messages:
  - {role: user, content: "Where is parse_date used?"}
  - {role: assistant, content: "", tool_calls: [{function: {name: grep, arguments: '{"pattern": "parse_date"}'}}]}
  - {role: tool, content: "utils.py:8:def parse_date(s):\nimporter.py:41: d = parse_date(row[2])\napi.py:77: since = parse_date(q)"}
  good: "It's defined at `utils.py:8` and called in two places, `importer.py:41` and `api.py:77`."
- messages:
  - {role: user, content: "We changed the default page size to 50 on purpose. Update the test."}
  - {role: assistant, content: "", tool_calls: [{function: {name: edit, arguments: '{"path": "test_api.py", "old": "page_size == 20", "new": "page_size == 50"}'}}]}
  - {role: tool, content: "edited"}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "pytest -q test_api.py"}'}}]}
  - {role: tool, content: "9 passed"}
  good: "The assertion now expects 50, and the 9 tests in `test_api.py` pass."
- messages:
  - {role: user, content: "Audit our npm dependencies."}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "npm audit"}'}}]}
  - {role: tool, content: "minimist <1.2.6 critical: Prototype Pollution\nfix available via npm audit fix\n1 critical severity vulnerability"}
  good: "There's one critical finding: prototype pollution in `minimist` below 1.2.6. `npm audit fix` should resolve it. I haven't changed anything yet."
- messages:
  - {role: user, content: "Sam left today. Lock the sam account on this box."}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "sudo usermod -L -e 1 sam && sudo passwd -S sam"}'}}]}
  - {role: tool, content: "sam L 2024-03-02 0 99999 7 -1"}
  good: "The `sam` account is locked and expired, which blocks new password and key logins. The home directory is untouched."
- messages:
  - {role: user, content: "Format the repo."}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "ruff format ."}'}}]}
  - {role: tool, content: "7 files reformatted, 31 files left unchanged"}
  good: "Done: 7 files reformatted, 31 unchanged."
- messages:
  - {role: user, content: "Drop the old_orders table, it should be empty."}
  - {role: assistant, content: "", tool_calls: [{function: {name: sql, arguments: '{"query": "SELECT count(*) FROM old_orders"}'}}]}
  - {role: tool, content: "18422"}
  good_reasoning: "They believe it's empty and it isn't. Dropping can't be undone, so I should check with them."
  good: "`old_orders` has 18,422 rows, so I haven't dropped it. Do you want it exported first, or dropped as it is?"
- messages:
  - {role: user, content: "Install the requirements."}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": ".venv/bin/pip install -r requirements.txt"}'}}]}
  - {role: tool, content: "Error: pg_config executable not found while building psycopg2"}
  good: "The install failed: `psycopg2` needs `pg_config` to build. You can install `libpq-dev`, or switch to `psycopg2-binary` for local development."
- messages:
  - {role: user, content: "Commit this with a sensible message."}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "git diff --staged"}'}}]}
  - {role: tool, content: "client.py\n-TIMEOUT = 5\n+TIMEOUT = 30"}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "git commit -m \"Raise client timeout to 30\""}'}}]}
  - {role: tool, content: "[dev 4be91c2] Raise client timeout to 30"}
  good: "Committed to `dev` as 4be91c2, \"Raise client timeout to 30\"."
- messages:
  - {role: user, content: "Why did the container die?"}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "docker inspect worker | grep -E \"OOMKilled|ExitCode|Memory.:\""}'}}]}
  - {role: tool, content: "OOMKilled: true\nExitCode: 137\nMemory: 268435456"}
  good: "It ran out of memory and was killed at its 256 MB limit. Try 512 MB and watch `docker stats`; if usage keeps climbing, there's probably a leak."
- messages:
  - {role: user, content: "Make my deploy key file private."}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "chmod 600 deploy_key && ls -l deploy_key"}'}}]}
  - {role: tool, content: "-rw------- 1 dev dev 411 deploy_key"}
  good: "`deploy_key` is now mode 600, so only your user can read or write it."
- messages:
  - {role: user, content: "What's on my calendar tomorrow?"}
  - {role: assistant, content: "", tool_calls: [{function: {name: calendar_list, arguments: '{"day": "tomorrow"}'}}]}
  - {role: tool, content: "09:30 Standup; 13:00 Lunch with Mei; 16:00 Dentist"}
  good: "Standup at 9:30, lunch with Mei at 1 and the dentist at 4."
- messages:
  - {role: user, content: "Fix the type error in user.ts"}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "npx tsc --noEmit"}'}}]}
  - {role: tool, content: "user.ts(14,10): error TS18048: 'user.nickname' is possibly 'undefined'."}
  - {role: assistant, content: "", tool_calls: [{function: {name: edit, arguments: '{"path": "user.ts", "old": "user.nickname.trim()", "new": "(user.nickname ?? user.name).trim()"}'}}]}
  - {role: tool, content: "edited"}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "npx tsc --noEmit; echo $?"}'}}]}
  - {role: tool, content: "0"}
  good: "`nickname` is optional, so line 14 now falls back to `user.name`. The compiler is clean; I didn't run the tests."
- messages:
  - {role: user, content: "Average order value in orders.csv?"}
  - {role: assistant, content: "", tool_calls: [{function: {name: python, arguments: '{"code": "import pandas as pd; print(pd.read_csv(\"orders.csv\").total.agg([\"mean\", \"median\", \"max\"]))"}'}}]}
  - {role: tool, content: "mean 84.2\nmedian 41.0\nmax 9800.0"}
  good: "The mean is 84.20, but large orders pull it up (the biggest is 9,800). The median of 41 is closer to a typical order."
- messages:
  - {role: user, content: "Stop the dev server you started."}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "kill $(cat .devserver.pid) && echo stopped"}'}}]}
  - {role: tool, content: "stopped"}
  good: "The dev server is stopped."
- messages:
  - {role: user, content: "Add a test for slugify with accents."}
  - {role: assistant, content: "", tool_calls: [{function: {name: append, arguments: '{"path": "test_slug.py", "text": "def test_accents():\n    assert slugify(\"Café\") == \"cafe\"\n"}'}}]}
  - {role: tool, content: "ok"}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "pytest -q test_slug.py"}'}}]}
  - {role: tool, content: "FAILED test_accents: 'caf' != 'cafe'\n1 failed, 4 passed"}
  good: "I added the test, and it exposes a real bug: `slugify(\"Café\")` returns `caf`. Normalising with NFKD before stripping non-ASCII characters should fix it. The test is left failing for now."
- messages:
  - {role: user, content: "Check whether last night's backup ran."}
  - {role: assistant, content: "", tool_calls: [{function: {name: run, arguments: '{"cmd": "tail -2 backup.log"}'}}]}
  - {role: tool, content: "02:00 backup started\n02:14 backup complete, 6.2 GB, checksum ok"}
  good: "Yes. The latest log entry shows it finishing at 02:14, with 6.2 GB written and a good checksum."
- messages:
  - {role: user, content: "Summarise the setup section of the README."}
  - {role: assistant, content: "", tool_calls: [{function: {name: read_file, arguments: '{"path": "README.md"}'}}]}
  - {role: tool, content: "## Setup\nRequires Node 20. Copy .env.example to .env. Run npm ci, then npm run dev. Serves on port 3000."}
  good: "With Node 20 installed:\n\n1. Copy `.env.example` to `.env`.\n2. Run `npm ci`.\n3. Run `npm run dev` and open port 3000."
- messages:
  - {role: user, content: "Email Jo that the report is ready."}
  - {role: assistant, content: "", tool_calls: [{function: {name: send_email, arguments: '{"to": "jo@example.com", "subject": "Report ready", "body": "Hi Jo, the report is ready."}'}}]}
  - {role: tool, content: "sent"}
  good: "Sent to jo@example.com with the subject \"Report ready\"."
- prompt: "Why do onions make me cry?"
  good_reasoning: "Cutting releases a volatile sulfur compound. Give the cause and one or two fixes that work."
  good: "Cutting breaks their cells and releases a sulfur compound that irritates your eyes. Chilling the onion and using a sharp knife both cut down how much gets into the air."
