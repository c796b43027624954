// Hazard: a static call waits for another thread to finish initializing the callee's class.
public class Main {
    static volatile boolean finished;
    static Thread worker;

    static final class Slow implements Runnable {
        static int unused;

        static {
            worker = new Thread(new Slow());
            worker.start();
            giveTime();
            finished = true;
        }

        static boolean isFinished() { return finished; }

        @Override
        public void run() {
            System.out.println("finished " + isFinished());
        }
    }

    // The worker cannot end before the initializer does, so this always runs out.
    static void giveTime() {
        try {
            worker.join(300);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Slow.isFinished();
        worker.join();
    }
}
