#include "eval/tier.h"

/* Where a millisecond has fewer ticks, the time goes into long numbers or built-ins. */
enum { FEWEST_TICKS_WORTH_COMPILING = 1000 };

Value walk_compiled(const Ir *node, const Frame *frame, Domain *domain) {
    return run_compiled(node, frame, domain);
}

/* Machine code pays for many turns at once. The tick that only finds the fuel gone is no sample. */
Status poll_at(const Ir *node, const Frame *frame, const Domain *domain, unsigned kind,
               uint64_t turns) {
    Machine *machine = frame->machine;
    Tier *tier = machine->tier;
    const unsigned setting = setting_of(frame, domain) | kind;
    /* The formulas that a thread has parsed end with it. */
    const bool is_lasting = !frame->context->parent || !machine->formulas;
    if (!(setting & SETTING_UNFIT) && is_lasting && !compiled_for(node, setting) &&
        ((machine->fuel == 0 && machine->ticks_per_poll >= FEWEST_TICKS_WORTH_COMPILING) ||
         tier->is_forced))
        tier->sample(tier, node, frame, setting, turns);
    return machine_poll(machine);
}
